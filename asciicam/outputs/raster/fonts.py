"""Fonts, and characters as a terminal places them in its cells."""

import io
import math
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from asciicam.arrays import Array, Size
from asciicam.errors import AsciicamError
from asciicam.options import PRINTABLE
from asciicam.render.text import shapes

BUNDLED_FONT = Path(__file__).parents[2] / "fonts" / "Hack-Regular.ttf"  # ASCII only, so it is small to embed
CAPTION_FONT = BUNDLED_FONT.with_name("Hack-Captions.ttf")  # with accents, Greek and Cyrillic
MAX_FONT_BYTES = 100_000_000
MEASURED_SIZE = 100  # pixels to the em
_DRAWN_CELL = (64, 128)
_NO_CHARACTER = "\uffff"


def checked_monospace(path: Path) -> Path:
    """Raises AsciicamError unless the file is a font that a terminal could draw with."""
    try:
        with path.open("rb") as file:  # given a name, Pillow would look among the system's fonts too
            data = file.read(MAX_FONT_BYTES + 1)
        if len(data) > MAX_FONT_BYTES:
            raise AsciicamError(f"--font {path} is over the limit of {MAX_FONT_BYTES // 1_000_000} MB")
        face = ImageFont.truetype(io.BytesIO(data), MEASURED_SIZE, layout_engine=ImageFont.Layout.BASIC)
        missing = lacking(face, PRINTABLE)
    except OSError as error:
        raise AsciicamError(f"--font {path}: {error.strerror or 'not a TrueType or OpenType font'}") from None
    if missing:
        raise AsciicamError(f"--font {path} lacks {len(missing)} of the printable characters, such as {missing[0]}")
    if np.ptp([face.getlength(char) for char in PRINTABLE]) > 1:
        raise AsciicamError(f"--font {path} is not a monospace font, as a terminal's is")
    return path


def lacking(face: ImageFont.FreeTypeFont, characters: Iterable[str]) -> list[str]:
    """Those that it has no shape for."""

    def shape(char: str) -> bytes:
        return bytes(face.getmask(char))

    absent = (shape(_NO_CHARACTER), shape(" "))
    return [char for char in characters if not char.isspace() and shape(char) in absent]


def advance(font: Path) -> float:
    """A character's width, in ems."""
    return ImageFont.truetype(font, MEASURED_SIZE * 10).getlength("M") / (MEASURED_SIZE * 10)


@lru_cache(maxsize=32)
def atlas(cell: Size, font: Path = BUNDLED_FONT, characters: str = PRINTABLE) -> Array:
    """The ink of each character in a monospace font: uint8, (characters, height, width)."""
    return np.array([_glyph(char, cell, font) for char in characters])


@lru_cache(maxsize=2048)
def _glyph(char: str, cell: Size, font: Path) -> Array:
    if shapes.rectangles(char):
        return cv2.convertScaleAbs(shapes.coverage(char, cell), alpha=255)
    zoom = math.ceil(cell[0] / _DRAWN_CELL[0])
    return np.asarray(_large_glyph(char, font, zoom).resize(cell, Image.Resampling.BOX))


@lru_cache(maxsize=2 * len(PRINTABLE))
def _large_glyph(char: str, font: Path, zoom: int) -> Image.Image:
    width, height = (zoom * side for side in _DRAWN_CELL)
    face = _face_of_width(font, width)
    ascent, descent = face.getmetrics()
    canvas = Image.new("L", (width, height))
    ImageDraw.Draw(canvas).text((0, (height + ascent - descent) / 2), char, 255, face, anchor="ls")
    return canvas


@lru_cache(maxsize=2)
def _face_of_width(font: Path, width: int) -> ImageFont.FreeTypeFont:
    face = ImageFont.truetype(font, MEASURED_SIZE)
    return face.font_variant(size=MEASURED_SIZE * width / face.getlength("M"))
