"""The colours that terminals with 256 or 16 of them can show."""

from functools import cache

import cv2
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

_SIGNAL = np.linspace(0, 1, 256, dtype=np.float32)
_LIGHT = np.where(_SIGNAL <= 0.04045, _SIGNAL / 12.92, ((_SIGNAL + 0.055) / 1.055) ** 2.4)  # of each level of sRGB
_LUMINANCE = np.array([[0.2126, 0.7152, 0.0722]], np.float32)
# Björn Ottosson's Oklab, in which equal distances look equal: light to the eye's cones, and those to L, a and b.
_CONES = np.array([(0.41222, 0.53633, 0.05145), (0.21190, 0.68070, 0.10740), (0.08830, 0.28172, 0.62998)], np.float32)
_OKLAB = np.array(
    [(0.21045, 0.79362, -0.00407), (1.97800, -2.42859, 0.45059), (0.02590, 0.78277, -0.80868)], np.float32
)

# Beside an error in lightness. A wrong hue shows most.
CHROMA_WEIGHT = 1.5
HUE_WEIGHT = 4.0
# Skin of every tone has these hues and chromas, and would rather be too light or too dark than grey, green or maroon.
SKIN_HUES = (-20, 0, 70, 80)  # degrees, where it begins, is sure, and ends
SKIN_CHROMAS = (0.012, 0.025, 0.115, 0.13)
SKIN_LIGHTNESS = (0.3, 0.4)  # the palette has no skin that is nearly so dark
OFF_SKIN = 0.13  # the distance that a colour which is none of them is taken to have


def luminance(colours: Array) -> Array:
    """Of RGB: the share of white's light."""
    return cv2.transform(cv2.LUT(colours, _LIGHT), _LUMINANCE)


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
    levels = np.linspace(0, 255, 32).round().astype(np.uint8)
    lightness, a, b, chroma, skin = _appearance(levels[np.indices((32, 32, 32)).reshape(3, -1).T])
    their_lightness, their_a, their_b, their_chroma, their_skin = _appearance(PALETTE[first:last])
    # A difference in hue is what is left of that in a and b without that in chroma. Each square is multiplied out,
    # so that one product of matrices compares all colours.
    terms = [
        (np.ones_like(a), their_lightness**2 + CHROMA_WEIGHT * their_chroma**2),
        (-2 * lightness, their_lightness),
        (-2 * HUE_WEIGHT * a, their_a),
        (-2 * HUE_WEIGHT * b, their_b),
        (2 * (HUE_WEIGHT - CHROMA_WEIGHT) * chroma, their_chroma),
        (OFF_SKIN**2 * skin, their_skin < 0.5),
    ]
    ours, theirs = (np.array(side, np.float32) for side in zip(*terms, strict=True))
    table: Array = ((ours.T @ theirs).argmin(axis=1) + first).astype(np.uint8)
    return table.reshape(32, 32, 32)


def _appearance(colours: Array) -> tuple[Array, ...]:
    """Oklab's L, a, b and chroma, and how like skin each is, from 0 to 1."""
    lightness, a, b = _OKLAB @ np.cbrt(_CONES @ _LIGHT[colours].T)
    chroma = np.hypot(a, b)
    plateau = [0, 1, 1, 0]
    skin = np.interp(np.degrees(np.arctan2(b, a)), SKIN_HUES, plateau) * np.interp(chroma, SKIN_CHROMAS, plateau)
    return lightness, a, b, chroma, skin * np.interp(lightness, SKIN_LIGHTNESS, [0, 1])
