"""Keeps a still scene still, by holding each cell's pixels until they really change.

The text is always drawn from the held picture, which is never far from the real one. So nothing can
leave a trail, however slowly it fades.
"""

from functools import cache

import cv2
import numpy as np

from asciicam.arrays import Array, Size
from asciicam.image import scale, shrink
from asciicam.render.temporal.exposure import quantiles

# A cell's change is the mean over its pixels. These thresholds are shares of the picture's range.
DRIFT_THRESHOLD = 0.016  # since the cell was last taken in; less is the breathing of a video codec
MOVING_THRESHOLD = 0.035  # in one frame
MOTION_THRESHOLD = 0.05  # in one frame, to count towards the whole picture's motion
MOST_NOISE = 0.4  # or a faint picture would never be seen to change

MOVING_OVER_NOISE = 1.1
SHIMMER = 0.05  # of the contrast across a cell, since codecs and sharpening shake edges most
COLOUR_THRESHOLD = 10  # levels, for a colour that changes while its brightness does not
SETTLE_FRAMES = 20
FEW = 0.01  # of the cells; if they only drift, they are taken in after a rest
REST_FRAMES = 2
NEARLY_ALL = 0.8  # of the cells; holding the few others would only cost time
SWEEPING = 0.2  # of the cells; a camera's movement changes more than this
DETAILED = 24  # levels of contrast around a cell
STILL_DETAIL = 0.22  # of such cells may stay unchanged while the camera moves
NEIGHBOURS = np.ones((3, 3), np.uint8)
MOVING_TOGETHER = np.ones((3, 7), np.uint8)  # cells: a square, since they are twice as high as wide

FINE = 5  # changes are counted in fifths of a level, since noise is only a level or two
MOST = 13 * FINE  # beyond this, change all over the picture is movement
BLACK = 6  # black bars and burnt-out windows have no noise, so they have no say
WHITE = 249

# Noise is judged by the cells that change least. Its worst is a multiple of theirs: the tail.
QUIETER = 0.1
QUIET = 0.3
TAIL_PER_SPREAD = 1.9
SHORTEST_TAIL = 3
LONGEST_TAIL = 5.5

# Movement adds to the measure, and a repeated frame wipes it out, so neither is believed at once.
FASTEST_FALL = 0.9  # times, each frame
FASTEST_RISE = 3.0  # each frame, in a still picture
FASTEST_RISE_IN_MOTION = 0.2
STILL = 0.02  # of the cells in motion


class Steady:
    """The held picture, for one grid. Luma and colours may each have any whole number of pixels to a cell."""

    def __init__(self, luma: Array, colours: Array | None, grid: Size) -> None:
        self.luma = luma
        self.colours = colours
        self.changed = np.ones(grid[::-1], bool)  # the cells that were taken in from the last frame
        self.motion = 1.0  # the share of cells that showed something new in it
        self.grid = grid
        # Pictures are compared at half size: averaging hides more of the noise than of the picture.
        self._held = shrink(luma, 2)
        self._previous = self._held
        self._moving = np.zeros(grid[::-1], bool)
        self._settling = np.zeros(grid[::-1], np.uint8)
        self._rested = REST_FRAMES  # since anything was taken in
        self._noise = NoiseMeter()

    def update(self, luma: Array, colours: Array | None) -> None:
        """Take in the cells that have changed."""
        was_moving = bool(self._moving.any())
        half = shrink(luma, 2)
        brightness = scale(half, self.grid)
        contrast = cv2.morphologyEx(brightness, cv2.MORPH_GRADIENT, NEIGHBOURS)
        self.changed = self._changed_in_brightness(half, brightness, contrast)
        if _is_nearly_all(self.changed, contrast):
            self.changed = np.ones_like(self.changed)
            self.luma = luma
            self.colours = colours
            self._held = half
            return
        recoloured = self._changed_in_colour(colours)
        self.changed |= recoloured
        if self._can_wait(urgent=was_moving or bool(self._moving.any() or recoloured.any())):
            self.changed = np.zeros_like(self.changed)
            self._rested += 1
            return
        self._rested = 0
        self.luma = with_cells(luma, self.luma, self.changed)
        self._held = shrink(self.luma, 2)
        if colours is not None and self.colours is not None:
            self.colours = with_cells(colours, self.colours, self.changed)

    def _can_wait(self, urgent: bool) -> bool:
        """Someone who sits still drifts by a few cells each frame, and the finder costs as much for few as for many."""
        count = np.count_nonzero(self.changed)
        is_slight = count < FEW * self.changed.size and not urgent
        return bool(count == 0 or (is_slight and self._rested < REST_FRAMES))

    def _changed_in_brightness(self, half: Array, brightness: Array, contrast: Array) -> Array:
        darkest, lightest, _, _ = cv2.minMaxLoc(half)
        whole_range = FINE * (lightest - darkest)
        step = self._change(half, self._previous)
        drift = step if self._held is self._previous else self._change(half, self._held)
        self._previous = half
        noise = int(min(self._noise.measure(step, brightness, self.motion), MOST_NOISE * whole_range))
        self.motion = np.count_nonzero(step > max(noise, int(MOTION_THRESHOLD * whole_range))) / step.size

        tolerance = max(noise, int(DRIFT_THRESHOLD * whole_range))
        drifted = drift > np.maximum(cv2.convertScaleAbs(contrast, alpha=FINE * SHIMMER), tolerance)

        # A small change that has come to stay, such as the end of a fade, is taken in after a while.
        staying = (drift > max(noise, tolerance // 2)) & (step <= drift // 2)
        self._settling = (self._settling + 1) * staying

        # Faint things move with the bold ones beside them, and a cell that was moving takes one more
        # frame, or it would keep the last sliver of what left it.
        was_moving = self._moving
        moving = step > int(max(MOVING_OVER_NOISE * noise, MOVING_THRESHOLD * whole_range))
        self._moving = cv2.dilate(moving.view(np.uint8), MOVING_TOGETHER).view(bool)
        changed: Array = drifted | (self._settling > SETTLE_FRAMES) | self._moving | was_moving
        return changed

    def _changed_in_colour(self, colours: Array | None) -> Array:
        if colours is None or self.colours is None:
            return np.zeros_like(self.changed)
        red, green, blue = cv2.split(cv2.absdiff(scale(colours, self.grid), scale(self.colours, self.grid)))
        changed: Array = cv2.max(cv2.max(red, green), blue) > COLOUR_THRESHOLD + int(self._noise.level or 0) // FINE
        return changed

    def _change(self, half: Array, earlier: Array) -> Array:
        return scale(cv2.convertScaleAbs(cv2.absdiff(half, earlier), alpha=FINE), self.grid)


def _is_nearly_all(changed: Array, contrast: Array) -> bool:
    """When the camera moves, all that has detail changes. Holding the plainer cells would tear the picture."""
    count = np.count_nonzero(changed)
    if count < SWEEPING * changed.size:
        return False
    detailed = contrast > DETAILED
    unchanged_details = np.count_nonzero(detailed & ~changed)
    return bool(count > NEARLY_ALL * changed.size or unchanged_details < STILL_DETAIL * np.count_nonzero(detailed))


def with_cells(source: Array, target: Array, cells: Array) -> Array:
    """`source` in the cells where `cells` is true, and `target` elsewhere."""
    if source.shape == cells.shape:
        return np.where(cells, source, target)
    height = source.shape[0] // cells.shape[0]
    width = source.shape[1] // cells.shape[1]
    across = _mask_runs(width).take(cells.view(np.uint8), axis=0).reshape(len(cells), -1)
    return cv2.copyTo(source, across.repeat(height, axis=0), target.copy())


@cache
def _mask_runs(width: int) -> Array:
    return np.array([[0] * width, [1] * width], np.uint8)


class NoiseMeter:
    def __init__(self) -> None:
        self.level: float | None = None

    def measure(self, step: Array, brightness: Array, motion: float) -> float:
        """The most that noise alone changes a cell, given how each has just changed."""
        exposed = (brightness > BLACK) & (brightness < WHITE)
        quieter, quiet = quantiles(step, QUIETER, QUIET, mask=exposed.view(np.uint8))
        # Coarse grain averages out less within a cell: the quiet cells differ more, and the tail is longer.
        spread = (quiet / max(quieter, 1)) ** 2
        tail = min(max(TAIL_PER_SPREAD * spread, SHORTEST_TAIL), LONGEST_TAIL)
        measured = min(tail * quiet, MOST)
        before = measured if self.level is None else self.level
        rise = FASTEST_RISE if motion < STILL else FASTEST_RISE_IN_MOTION
        self.level = min(max(measured, FASTEST_FALL * before), before + rise)
        return self.level
