"""Line strength to lines one pixel wide."""

import cv2
import numpy as np

from asciicam.arrays import Array

# Above zero where a pixel's neighbours above and below are stronger than those beside it.
_UPRIGHTNESS = np.array([(0, 1, 0), (-1, 0, -1), (0, 1, 0)], np.float32)


def thin(strength: Array, weakest: float, strongest: float) -> Array:
    """255 along the crest of each line that reaches `strongest`, for as long as it stays above `weakest`."""
    smooth = cv2.GaussianBlur(strength, (3, 3), 0)
    upright = cv2.filter2D(smooth, -1, _UPRIGHTNESS) > 0
    # Canny is given the strength in place of a gradient, pointing across the line.
    dx = smooth * upright.view(np.uint8)
    dy = cv2.subtract(smooth, dx)
    return cv2.Canny(dx.astype(np.int16), dy.astype(np.int16), weakest, strongest)
