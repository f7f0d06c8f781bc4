"""Lines one pixel wide, by Canny: of a picture itself, or of the line finder's strength."""

import cv2
import numpy as np

from asciicam.arrays import Array

# Levels from one side of an edge to the other
EDGE_STARTS = 64
EDGE_CONTINUES = 32
DETAIL_STEP = 0.75  # multiplies both


def edges(luma: Array, cell_width: int, detail: int) -> Array:
    """Plain blur and Canny. The blur is two cells wide, since a character cannot show what is finer."""
    blur = 2 * cell_width - 1
    smooth = cv2.GaussianBlur(luma, (blur, blur), 0)
    # Sobel gives four times the difference between a pixel's two neighbours, which the blur has made smaller.
    middle, beside = cv2.getGaussianKernel(blur, 0).ravel().tolist()[blur // 2 :][:2]
    per_level = 4 * (middle + beside) * DETAIL_STEP**detail
    return cv2.Canny(smooth, EDGE_CONTINUES * per_level, EDGE_STARTS * per_level, L2gradient=True)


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
