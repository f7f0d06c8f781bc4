"""Pictures of single characters, brought to the form that the networks learned from."""

import cv2
import numpy as np

from asciicam.arrays import Array

# The top and bottom of the ink, in a typical font of the outlines data set, for a capital, a short letter,
# and a letter with a tail.
PLACEMENTS = [(0.14, 0.73), (0.31, 0.74), (0.3, 0.93)]


def light_on_dark(grey: Array) -> Array:
    """At full contrast. The ground is what lines the border, unless the character fills the picture."""
    levels = cv2.normalize(grey, np.empty_like(grey), 0, 255, cv2.NORM_MINMAX)
    border = np.concatenate([levels[0], levels[-1], levels[:, 0], levels[:, -1]]).mean()
    ground = border if abs(border - 127.5) > 100 else levels.mean()
    return 255 - levels if ground > 127.5 else levels


def placements(grey: Array, side: int) -> list[Array]:
    """The character at each size and place that it might have in a line of text; a crop does not tell."""
    ink = light_on_dark(grey)
    x, y, width, height = cv2.boundingRect((ink > 127).view(np.uint8))
    if not width:
        return [np.zeros((side, side), np.uint8)]
    placed = []
    for top, bottom in PLACEMENTS:
        zoom = side * min((bottom - top) / height, 0.7 / width)
        size = max(1, round(width * zoom)), max(1, round(height * zoom))
        method = cv2.INTER_AREA if zoom < 1 else cv2.INTER_LINEAR
        glyph = cv2.resize(ink[y : y + height, x : x + width], size, interpolation=method)
        if zoom > 1.5:  # enlarged pixels would have no edge sharp enough for Canny
            glyph = cv2.threshold(glyph, 110, 255, cv2.THRESH_BINARY)[1]
        canvas = np.zeros((side, side), np.uint8)
        left, upper = (side - size[0]) // 2, round(side * (top + bottom) / 2 - size[1] / 2)
        canvas[upper : upper + size[1], left : left + size[0]] = glyph
        placed.append(canvas)
    return placed
