"""Braille patterns and block elements. Terminals draw them by geometry, whatever the font, and so do we."""

from functools import cache

import numpy as np

from asciicam.arrays import Array, Size
from asciicam.image import Window

DOTS = 2, 4  # across and down a cell
DOT_BITS = np.array([(1, 8), (2, 16), (4, 32), (64, 128)], np.uint8)  # of each dot, in its pattern's number
DOT_ORDER = np.array([(0, 4), (6, 2), (1, 5), (7, 3)])  # in which they are raised for a tone, to lie evenly
DOT_SIZE = 0.6  # of the distance between two
BRAILLE = " " + "".join(map(chr, range(0x2801, 0x2900)))  # by that number

_UPPER_LEFT, _UPPER_RIGHT, _LOWER_LEFT, _LOWER_RIGHT = (
    Window(x, y, x + 0.5, y + 0.5) for y in (0, 0.5) for x in (0, 0.5)
)
_UPPER, _LOWER = Window(0, 0, 1, 0.5), Window(0, 0.5, 1, 1)
# Sextants and octants are left out, since many terminals lack them.
_BLOCKS: dict[str, list[Window]] = {
    " ": [],
    **{char: [Window(0, 1 - eighths / 8, 1, 1)] for eighths, char in enumerate("▁▂▃▄▅▆▇█", 1)},
    **{char: [Window(0, 0, eighths / 8, 1)] for eighths, char in enumerate("▏▎▍▌▋▊▉", 1)},
    "▀": [_UPPER],
    "▐": [Window(0.5, 0, 1, 1)],
    "▘": [_UPPER_LEFT],
    "▝": [_UPPER_RIGHT],
    "▖": [_LOWER_LEFT],
    "▗": [_LOWER_RIGHT],
    "▚": [_UPPER_LEFT, _LOWER_RIGHT],
    "▞": [_UPPER_RIGHT, _LOWER_LEFT],
    "▛": [_UPPER, _LOWER_LEFT],
    "▜": [_UPPER, _LOWER_RIGHT],
    "▙": [_UPPER_LEFT, _LOWER],
    "▟": [_UPPER_RIGHT, _LOWER],
}
BLOCKS = "".join(_BLOCKS)


@cache
def rectangles(char: str) -> list[Window]:
    """The parts of its cell that a shape inks. Any other character has none."""
    if char not in BRAILLE:
        return _BLOCKS.get(char, [])
    across, down = DOTS
    gap = (1 - DOT_SIZE) / 2
    raised = np.argwhere(DOT_BITS & BRAILLE.index(char)).tolist()
    return [
        Window((x + gap) / across, (y + gap) / down, (x + 1 - gap) / across, (y + 1 - gap) / down) for y, x in raised
    ]


def coverage(char: str, cell: Size) -> Array:
    """How much of each pixel a shape inks, from 0 to 1: (height, width)."""
    width, height = cell
    inked = np.zeros((height, width), np.float32)
    for left, top, right, bottom in rectangles(char):
        inked += np.outer(_overlaps(top, bottom, height), _overlaps(left, right, width))
    return inked


def code_points(characters: str) -> Array:
    """As a text frame has them."""
    codes = np.frombuffer(characters.encode("utf-32-le"), "<u4")
    return codes.astype(np.uint8) if characters.isascii() else codes


def patterns(raised: Array) -> Array:
    """The numbers of braille patterns, given which of their dots are raised: (..., down, across)."""
    numbers: Array = np.einsum("...ij,ij->...", raised.view(np.uint8), DOT_BITS)
    return numbers


def _overlaps(start: float, stop: float, pixels: int) -> Array:
    return np.diff(np.arange(pixels + 1).clip(start * pixels, stop * pixels))
