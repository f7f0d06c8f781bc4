"""Printing a photo and converting a folder, each beside the least that it could cost."""

import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from asciicam.arrays import Size
from benchmarks.footage import Footage
from benchmarks.process import ASCIICAM
from benchmarks.viewer import fastest, seconds

PHOTOS = {"0.3": (640, 480), "2": (1600, 1200), "12": (4000, 3000)}  # by megapixels
COUNT = 200
PRINT_TRIES = 15

# With the command's own settings.
IMPORT = """
import os
os.environ |= {"OPENBLAS_NUM_THREADS": "1", "ORT_DISABLE_TELEMETRY": "1"}
import numpy, cv2, onnxruntime, PIL.JpegImagePlugin
"""
IMPORT_OURS = IMPORT + "import platformdirs, asciicam.cli.modes.stream, asciicam.sources.picture.picture"
DECODE = """
import pathlib, sys, PIL.Image
for path in pathlib.Path(sys.argv[1]).iterdir(): PIL.Image.open(path).load()
"""


def printing(footage: Footage) -> Iterator[list[str]]:
    yield ["`--print --size 80x22`", "Seconds", "Importing its libraries", "Ratio", "With its own modules", "Ratio"]
    for megapixels, size in PHOTOS.items():
        ours: list[object] = [ASCIICAM, _photo(footage, size), "--print", "--size", "80x22", "--color", "truecolor"]
        times = fastest(PRINT_TRIES, ours, [sys.executable, "-c", IMPORT], [sys.executable, "-c", IMPORT_OURS])
        yield _row(f"A {megapixels}-megapixel JPEG", *times)


def batches(footage: Footage) -> Iterator[list[str]]:
    yield [f"{COUNT} JPEGs, 100 columns", "Seconds", "Decoding them on one core", "Ratio"]
    for megapixels, size in PHOTOS.items():
        with tempfile.TemporaryDirectory(dir=footage.folder) as photos, tempfile.TemporaryDirectory() as saved:
            for number in range(COUNT):
                os.link(_photo(footage, size), Path(photos) / f"{number}.jpg")
            decoding = seconds([sys.executable, "-c", DECODE, photos])
            for suffix in (".png", ".txt"):
                ours = seconds([ASCIICAM, photos, "-o", Path(saved) / f"{{name}}{suffix}"])
                yield _row(f"{megapixels} megapixels each, to {suffix}", ours, decoding)


def _row(title: str, ours: float, *others: float) -> list[str]:
    return [title, f"{ours:.2f}", *(f"{figure:.2f}" for other in others for figure in (other, ours / other))]


def _photo(footage: Footage, size: Size) -> Path:
    """With a camera's grain, which an enlarged source lacks."""
    if not (path := footage.folder / f"photo-{size[0]}.jpg").exists():
        [picture] = footage.frames(size, 1)
        grain = np.random.default_rng(0).normal(0, 3, (*picture.shape[:2], 1))
        Image.fromarray((picture + grain).clip(0, 255).astype(np.uint8)).save(path, quality=90)
    return path
