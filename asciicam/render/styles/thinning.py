"""Line strength to lines one pixel wide."""

import cv2
import numpy as np

from asciicam.arrays import Array


def thin(strength: Array, continues: float, starts: float) -> Array:
    """255 along the crest of each line that reaches `starts`, for as long as it stays above `continues`."""
    smooth = cv2.GaussianBlur(strength, (3, 3), 0).astype(np.int16)
    # Canny is given the strength in place of a gradient, pointing across the line.
    dx = smooth * _is_upright(smooth)
    dy = smooth - dx
    return cv2.Canny(dx, dy, continues, starts)


def _is_upright(strength: Array) -> Array:
    """Where a pixel's neighbours above and below are stronger than those beside it."""
    padded = cv2.copyMakeBorder(strength, 1, 1, 1, 1, cv2.BORDER_REFLECT_101)
    above_and_below = cv2.add(padded[:-2, 1:-1], padded[2:, 1:-1])
    beside = cv2.add(padded[1:-1, :-2], padded[1:-1, 2:])
    upright: Array = above_and_below > beside
    return upright
