"""A picture that keeps track of its own lines as it is painted."""

import cv2
import numpy as np
from skimage.morphology import skeletonize

from asciicam.arrays import Array, Size

OVERSAMPLING = 2  # so that edges and lines are placed to within a fraction of a pixel
WIDEST_STROKE = 7.5  # pixels; anything wider is a shape, with a line along each side
FAINTEST_BORDER = 10  # levels; between closer colours there is no line
# A border is marked two fine pixels wide and a centre line one, so these give both the same weight.
BORDER, CENTRE_LINE = 127, 254


class Canvas:
    """Points and widths are in the finished picture's pixels. Masks and paints are in the fine ones."""

    def __init__(self, size: Size) -> None:
        self.size = size
        self.shape = (size[1] * OVERSAMPLING, size[0] * OVERSAMPLING)
        self.pixels = np.zeros((*self.shape, 3), np.uint8)
        self.lines = np.zeros(self.shape, np.uint8)

    def polygon(self, points: Array) -> Array:
        """A mask of its inside."""
        return cv2.fillPoly(np.zeros(self.shape, np.uint8), [_fine(points)], (1,))

    def path(self, points: Array, width: float) -> Array:
        """A mask of a pen's track."""
        thickness = max(1, round(width * OVERSAMPLING) - 1)  # OpenCV draws a pixel wider than it is told
        return cv2.polylines(np.zeros(self.shape, np.uint8), [_fine(points)], False, (1,), thickness)

    def fill(self, mask: Array, paint: Array) -> None:
        """A shape in one colour, or cut from a texture, with a line wherever its border can be seen."""
        box = _surroundings(mask)
        inside = mask[box]
        paint = np.broadcast_to(paint, self.pixels.shape)[box].copy()
        contrast = cv2.blur(cv2.absdiff(paint, self.pixels[box]), (5, 5))
        border = cv2.morphologyEx(inside, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) > 0
        self.pixels[box] = cv2.copyTo(paint, inside, self.pixels[box].copy())
        self.lines[box][(inside > 0) | border] = 0
        self.lines[box][border] = BORDER * (contrast[border].max(axis=1) >= FAINTEST_BORDER)

    def stroke(self, points: Array, ink: Array, width: float) -> None:
        """A pen stroke, which is one line."""
        self._ink(self.path(points, width), ink, self.path(points, 0))

    def stamp(self, mask: Array, ink: Array) -> None:
        """A letter or a symbol: a line down the middle of each stroke, or an outline if the strokes are broad."""
        box = _surroundings(mask)
        centre_lines = np.zeros_like(mask)
        centre_lines[box] = skeletonize(mask[box])
        if not centre_lines.any():
            return
        half_widths = cv2.distanceTransform(mask[box], cv2.DIST_L2, 3)[centre_lines[box] > 0]
        if 2 * np.quantile(half_widths, 0.7) > WIDEST_STROKE * OVERSAMPLING:
            self.fill(mask, ink)
        else:
            self._ink(mask, ink, centre_lines)

    def smudge(self, mask: Array, ink: Array) -> None:
        """Marks that are texture, with no line of their own."""
        box = _surroundings(mask)
        self.pixels[box][mask[box] > 0] = ink

    def finish(self) -> Array:
        """Red, green, blue and the lines, where a line's pixels add up to 255 across it."""
        pixels = cv2.resize(self.pixels, self.size, interpolation=cv2.INTER_AREA)
        lines = cv2.resize(self.lines, self.size, interpolation=cv2.INTER_AREA)
        return np.dstack([pixels, cv2.convertScaleAbs(lines, alpha=OVERSAMPLING)])

    def _ink(self, mask: Array, ink: Array, centre_lines: Array) -> None:
        box = _surroundings(mask)
        under = self.pixels[box].copy()
        self.smudge(mask, ink)
        contrast = cv2.dilate(cv2.absdiff(under, self.pixels[box]), np.ones((5, 5), np.uint8))
        self.lines[box][cv2.dilate(mask[box], np.ones((3, 3), np.uint8)) > 0] = 0
        on_line = centre_lines[box] > 0
        self.lines[box][on_line] = CENTRE_LINE * (contrast[on_line].max(axis=1) >= FAINTEST_BORDER)


def _fine(points: Array) -> Array:
    fine: Array = np.round(points * OVERSAMPLING).astype(np.int32)
    return fine


def _surroundings(mask: Array) -> tuple[slice, slice]:
    """The mask's bounding box, with room for a border."""
    x, y, width, height = cv2.boundingRect(mask)
    return np.s_[max(0, y - 4) : y + height + 4, max(0, x - 4) : x + width + 4]
