"""How much a camera's noise alone changes a cell from one frame to the next."""

import numpy as np

from asciicam.arrays import Array
from asciicam.render.temporal.exposure import quantiles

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
