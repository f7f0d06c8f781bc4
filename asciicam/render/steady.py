"""Keeps a still scene still, by holding each cell's pixels until they really change.

The text is always drawn from the held picture, which is never far from the real one. So nothing can
leave a trail, however slowly it fades.
"""

import cv2
import numpy as np

from asciicam.arrays import Array, Size
from asciicam.render.exposure import quantiles
from asciicam.render.image import scale

NOISE_MARGIN = 2.6  # times the noise of a quiet cell
MOST_NOISE = 5  # levels; beyond this, change all over the picture is movement
SMALLEST_CHANGE = 0.012  # of the picture's range; less is the breathing of a video codec
UPHEAVAL = 0.05  # of the picture's range; a cell that changes by more shows something new
COLOUR_CHANGE = 10  # levels, for a colour that changes while its brightness does not


class Steady:
    """The held picture, for one grid."""

    def __init__(self, luma: Array, colours: Array | None, grid: Size) -> None:
        self.luma, self.colours, self._grid = luma.copy(), colours, grid
        self._held = self._previous = _halved(luma)
        self._was_moving = np.zeros(grid[::-1], bool)
        self._noise = float(MOST_NOISE)
        self.upheaval = 1.0  # the share of cells that showed something new in the last frame

    def update(self, luma: Array, colours: Array | None) -> bool:
        """Take in the cells that have changed, and tell whether there were any."""
        half = _halved(luma)
        darkest, lightest, _, _ = cv2.minMaxLoc(half)
        step = scale(cv2.absdiff(half, self._previous), self._grid)
        self._previous, self.upheaval = (
            half,
            np.count_nonzero(step > UPHEAVAL * (lightest - darkest)) / step.size,
        )
        self._measure_noise(step, scale(half, self._grid))

        tolerance = max(NOISE_MARGIN * self._noise, SMALLEST_CHANGE * (lightest - darkest))
        drift = scale(cv2.absdiff(half, self._held), self._grid)
        # A cell that was moving takes one more frame, or it would keep the last sliver of what left it.
        changed = (drift > tolerance) | self._was_moving
        self._was_moving = step > 2 * tolerance
        if colours is not None and self.colours is not None:
            red, green, blue = cv2.split(cv2.absdiff(colours, self.colours))
            recoloured = changed | (cv2.max(cv2.max(red, green), blue) > COLOUR_CHANGE + tolerance)
            self.colours = copy_cells(colours, self.colours.copy(), recoloured)
        else:
            recoloured = changed
        if changed.any():
            self.luma = copy_cells(luma, self.luma, changed)
            self._held = _halved(self.luma)
        return bool(recoloured.any())

    def _measure_noise(self, step: Array, brightness: Array) -> None:
        """Black bars and burnt-out windows have no noise, so they have no say."""
        exposed = step[(brightness > 6) & (brightness < 249)]
        [quiet] = quantiles(exposed, 0.3)
        # Movement only ever adds to this measure, so it falls at once and rises slowly.
        self._noise = min(quiet, self._noise + 0.25, MOST_NOISE)


def copy_cells(source: Array, target: Array, cells: Array) -> Array:
    """Overwrite `target` with `source` in the cells where `cells` is true."""
    rows, (height, width) = len(cells), source.shape[:2]
    across = cv2.resize(cells.view(np.uint8), (width, rows), interpolation=cv2.INTER_NEAREST_EXACT)
    return cv2.copyTo(source, across.repeat(height // rows, axis=0), target)


def _halved(luma: Array) -> Array:
    """Averaging hides more of the noise than of the picture."""
    return cv2.resize(luma, (luma.shape[1] // 2, luma.shape[0] // 2))
