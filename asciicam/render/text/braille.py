"""Braille patterns, which give a cell two dots across and four down."""

import cv2
import numpy as np

from asciicam.arrays import Array, Size
from asciicam.render.text.ansi import SPACE

DOTS_ACROSS = 2
DOTS_DOWN = 4
BITS = np.array([(1, 8), (2, 16), (4, 32), (64, 128)], np.uint8)  # of each dot, in a pattern's number
# By that number.
GLYPHS = np.array([SPACE, *range(0x2801, 0x2900)], np.uint32)
ASCII_STAND_INS = np.array([ord(" .:+##@@@"[pattern.bit_count()]) for pattern in range(256)], np.uint8)
_DITHER = np.array([(0, 4), (6, 2), (1, 5), (7, 3)], np.uint8) * 32 + 16  # for tones; an edge passes them all


def patterns(plane: Array, grid: Size) -> Array:
    """The number of each cell's pattern, with as many dots as the plane has light."""
    cols, rows = grid
    # Thin lines must survive the shrinking.
    dot_height = max(1, plane.shape[0] // (DOTS_DOWN * rows))
    dot_width = max(1, plane.shape[1] // (DOTS_ACROSS * cols))
    thick = cv2.dilate(plane, np.ones((dot_height, dot_width), np.uint8))
    dots = cv2.resize(thick, (DOTS_ACROSS * cols, DOTS_DOWN * rows), interpolation=cv2.INTER_NEAREST_EXACT)
    raised = dots.reshape(rows, DOTS_DOWN, cols, DOTS_ACROSS) > _DITHER[:, None]
    numbers: Array = (raised * BITS[:, None]).sum(axis=(1, 3))
    return numbers
