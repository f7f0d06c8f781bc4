"""Between RGB and video's YUV, as matrices for `cv2.transform`."""

from typing import NamedTuple

import numpy as np

from asciicam.arrays import Array


class Shares(NamedTuple):
    """Of luma, in one standard. Green has the rest."""

    red: float
    blue: float


BT601 = Shares(0.299, 0.114)
BT709 = Shares(0.2126, 0.0722)
SMPTE240 = Shares(0.212, 0.087)
BT2020 = Shares(0.2627, 0.0593)

# Levels in the limited range, and the level of no colour in either.
BLACK = 16
LUMA_RANGE = 219
CHROMA_RANGE = 224
NEUTRAL = 128


def from_rgb(shares: Shares) -> Array:
    """To the limited range."""
    red, blue = shares
    luma = np.array([red, 1 - red - blue, blue])
    differences = (np.eye(3)[[2, 0]] - luma) / [[2 - 2 * blue], [2 - 2 * red]]
    gains = np.vstack([LUMA_RANGE * luma, CHROMA_RANGE * differences]) / 255
    return np.column_stack([gains, (BLACK, NEUTRAL, NEUTRAL)])


def to_rgb(shares: Shares, full_range: bool) -> Array:
    """For luma that already has the full range."""
    red, blue = shares
    green = 1 - red - blue
    chroma = 2 * np.array([(0, 1 - red), (-blue * (1 - blue) / green, -red * (1 - red) / green), (1 - blue, 0)])
    if not full_range:
        chroma *= 255 / CHROMA_RANGE
    return np.column_stack([np.ones(3), chroma, -NEUTRAL * chroma.sum(axis=1)])
