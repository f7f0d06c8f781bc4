"""The colours that terminals with 256 or 16 of them can show."""

from functools import cache

import numpy as np

from asciicam.arrays import Array
from asciicam.options import Depth

_BASIC = bytes.fromhex(
    "000000 cd0000 00cd00 cdcd00 3b5bee cd00cd 00cdcd c0c0c0 7f7f7f ff5555 55ff55 ffff55 7c8cff ff55ff 55ffff ffffff"
)
_LEVELS = (0, 95, 135, 175, 215, 255)
PALETTE = np.vstack(
    [
        np.frombuffer(_BASIC, np.uint8).reshape(16, 3),
        [(red, green, blue) for red in _LEVELS for green in _LEVELS for blue in _LEVELS],
        [(grey,) * 3 for grey in range(8, 248, 10)],
    ]
).astype(np.uint8)

# Brightness, red against green, and blue against yellow: a wrong hue shows more than a wrong tone.
_OPPONENTS = np.array([[0.3, 0.59, 0.11], [0.7, -0.7, 0], [-0.25, -0.25, 0.5]], np.float32).T


def nearest(colours: Array, depth: Depth) -> Array:
    """The palette index that stands in for each RGB colour."""
    coarse = colours >> 3
    indices: Array = _lookup(depth)[coarse[..., 0], coarse[..., 1], coarse[..., 2]]
    return indices


def shown(colours: Array, depth: Depth) -> Array:
    """The RGB of those stand-ins."""
    return PALETTE.take(nearest(colours, depth), axis=0)


@cache
def _lookup(depth: Depth) -> Array:
    # Themes redefine the first 16, so a terminal with 256 colours uses only the others.
    first, last = (0, 16) if depth == "16" else (16, 256)
    wanted = (np.indices((32, 32, 32), np.float32).reshape(3, -1).T * (255 / 31)) @ _OPPONENTS
    offered = PALETTE[first:last] @ _OPPONENTS
    distances = (offered**2).sum(axis=1) - 2 * wanted @ offered.T
    table: Array = (distances.argmin(axis=1) + first).astype(np.uint8)
    return table.reshape(32, 32, 32)
