"""Keeps a still scene still, by holding each cell's pixels until they really change.

The text is always drawn from the held picture, which is never far from the real one. So nothing can
leave a trail, however slowly it fades.
"""

from functools import cache

import cv2
import numpy as np

from asciicam.arrays import Array, Size
from asciicam.render.exposure import quantiles
from asciicam.render.image import scale, shrink

FINE = 5  # changes are counted in fifths of a level, since noise is only a level or two
MOST_NOISE = 13 * FINE  # beyond this, change all over the picture is movement
SMALLEST_CHANGE = 0.016  # of the picture's range; less is the breathing of a video codec
SHIMMER = 0.05  # of the contrast across a cell, since codecs and sharpening stir edges most
STIR = 0.035  # of the range; a cell that changes by more in one frame is moving
UPHEAVAL = 0.05  # of the picture's range; a cell that changes by more shows something new
COLOUR_CHANGE = 10  # levels, for a colour that changes while its brightness does not
SETTLE_FRAMES = 20
NEARLY_ALL = 0.8  # of the cells; holding the few others would only cost time
AROUND = np.ones((3, 7), np.uint8)


class Steady:
    """The held picture, for one grid."""

    def __init__(self, luma: Array, colours: Array | None, grid: Size) -> None:
        self.luma, self.colours, self._grid = luma, colours, grid
        self._held = self._previous = shrink(luma, 2)
        self._moving = np.zeros(grid[::-1], bool)
        self._settling = np.zeros(grid[::-1], np.uint8)
        self._noise: float | None = None
        self.upheaval = 1.0  # the share of cells that showed something new in the last frame

    def update(self, luma: Array, colours: Array | None) -> bool:
        """Take in the cells that have changed, and tell whether there were any."""
        half = shrink(luma, 2)  # averaging hides more of the noise than of the picture
        changed = self._changed_cells(half)
        if np.count_nonzero(changed) > NEARLY_ALL * changed.size:
            self.luma, self.colours, self._held = luma, colours, half
            return True
        if changed.any():
            self.luma = copy_cells(luma, self.luma, changed)
            self._held = shrink(self.luma, 2)
        if colours is not None and self.colours is not None:
            red, green, blue = cv2.split(cv2.absdiff(colours, self.colours))
            changed |= cv2.max(cv2.max(red, green), blue) > COLOUR_CHANGE + int(self._noise or 0) // FINE
            self.colours = copy_cells(colours, self.colours, changed)
        return bool(changed.any())

    def _changed_cells(self, half: Array) -> Array:
        darkest, lightest, _, _ = cv2.minMaxLoc(half)
        whole_range, brightness = FINE * (lightest - darkest), scale(half, self._grid)
        step = self._change(half, self._previous)
        drift = step if self._held is self._previous else self._change(half, self._held)
        self._previous = half
        noise = int(min(self._measure_noise(step, brightness), 0.4 * whole_range))
        tolerance = max(noise, int(SMALLEST_CHANGE * whole_range))
        self.upheaval = np.count_nonzero(step > max(noise, int(UPHEAVAL * whole_range))) / step.size

        contrast = cv2.morphologyEx(brightness, cv2.MORPH_GRADIENT, AROUND[:, :3])
        drifted = drift > np.maximum(cv2.convertScaleAbs(contrast, alpha=FINE * SHIMMER), tolerance)
        # A small change that has come to stay, such as the end of a fade, is taken in after a while.
        self._settling = (self._settling + 1) * ((drift > max(noise, tolerance // 2)) & (step <= drift // 2))
        # Faint things move with the bold ones beside them, and a cell that was moving takes one more
        # frame, or it would keep the last sliver of what left it.
        stirring = step > int(max(1.1 * noise, STIR * whole_range))
        was_moving, self._moving = self._moving, cv2.dilate(stirring.view(np.uint8), AROUND).view(bool)
        changed: Array = drifted | (self._settling > SETTLE_FRAMES) | self._moving | was_moving
        return changed

    def _change(self, half: Array, earlier: Array) -> Array:
        return scale(cv2.convertScaleAbs(cv2.absdiff(half, earlier), alpha=FINE), self._grid)

    def _measure_noise(self, step: Array, brightness: Array) -> float:
        """The most that noise alone changes a cell, judged by the quiet ones."""
        # Black bars and burnt-out windows have no noise, so they have no say.
        quieter, quiet = quantiles(step, 0.1, 0.3, mask=((brightness > 6) & (brightness < 249)).view(np.uint8))
        # Coarse grain averages out less within a cell: the quiet cells differ more, and the tail is longer.
        tail = min(max(1.9 * (quiet / max(quieter, 1)) ** 2, 3), 5.5)
        measured = min(tail * quiet, MOST_NOISE)
        before = measured if self._noise is None else self._noise
        # Movement adds to this measure, and a repeated frame wipes it out, so neither is believed at once.
        self._noise = min(max(measured, 0.9 * before), before + (3 if self.upheaval < 0.02 else 0.2))
        return self._noise


def copy_cells(source: Array, target: Array, cells: Array) -> Array:
    """`source` in the cells where `cells` is true, and `target` elsewhere. Overwrites `target`."""
    height, width = source.shape[0] // cells.shape[0], source.shape[1] // cells.shape[1]
    across = _mask_runs(width).take(cells.view(np.uint8), axis=0).reshape(len(cells), -1)
    return cv2.copyTo(source, across.repeat(height, axis=0), target)


@cache
def _mask_runs(width: int) -> Array:
    return np.array([[0] * width, [1] * width], np.uint8)
