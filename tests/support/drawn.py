"""Text frames made by hand, and reading saved ones back."""

import io

import av
import numpy as np
import resvg_py
from PIL import Image, ImageSequence

from asciicam import TextFrame
from asciicam.outputs.files import saving
from asciicam.outputs.raster.fonts import BUNDLED_FONT
from asciicam.outputs.writer import FileOptions

PIXEL_FORMATS = [".png", ".gif", ".webp", ".mp4", ".webm"]


def lettered(*rows, **fields):
    return TextFrame(np.array([list(row.encode()) for row in rows], np.uint8), **fields)


def random_frame(seed, cols=24, rows=6, **fields):
    """With any character, ink and background in each cell, and no background in its first row."""
    random = np.random.default_rng(seed)
    glyphs = random.integers(32, 127, (rows, cols), np.uint8)
    inks = random.integers(0, 256, (rows, cols, 3), np.uint8)
    backgrounds = random.integers(0, 256, (rows, cols, 4), np.uint8)
    backgrounds[..., 3] = 255
    backgrounds[0] = 0
    return TextFrame(glyphs, inks, backgrounds=backgrounds, **fields)


def written(path, frames, seconds=0.1, notify=lambda _: None, **look):
    with saving(path, "title", True, notify, FileOptions(**look)) as writer:
        writer.frame_seconds = seconds
        for index, frame in enumerate(frames):
            writer.add_frame(frame, index * seconds, seconds)
    return path


def pictures_in(path):
    """RGB, as signed numbers."""
    if path.suffix in (".mp4", ".webm"):
        with av.open(path) as movie:
            return [frame.to_ndarray(format="rgb24").astype(int) for frame in movie.decode(video=0)]
    if path.suffix == ".svg":
        fonts = {"font_files": [str(BUNDLED_FONT)], "skip_system_fonts": True}
        path = io.BytesIO(resvg_py.svg_to_bytes(svg_string=path.read_text(encoding="utf-8"), **fonts))
    with Image.open(path) as picture:
        return [np.array(frame.convert("RGB"), int) for frame in ImageSequence.Iterator(picture)]
