"""The printable characters as a terminal places them in its cells."""

from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from asciicam.arrays import Array, Size
from asciicam.options import PRINTABLE

BUNDLED_FONT = Path(__file__).parent.parent / "fonts" / "Hack-Regular.ttf"
_DRAWN_CELL = (64, 128)


@cache
def atlas(cell: Size, font: Path = BUNDLED_FONT) -> Array:
    """The ink of each printable character in a monospace font: uint8, (95, height, width)."""
    width, height = _DRAWN_CELL
    face = ImageFont.truetype(font, 100)
    face = face.font_variant(size=100 * width / face.getlength("M"))
    ascent, descent = face.getmetrics()

    def draw(char: str) -> Image.Image:
        canvas = Image.new("L", _DRAWN_CELL)
        ImageDraw.Draw(canvas).text((0, (height + ascent - descent) / 2), char, 255, face, anchor="ls")
        return canvas.resize(cell, Image.Resampling.BOX)

    return np.array([draw(char) for char in PRINTABLE])
