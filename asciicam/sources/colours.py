"""From colours that are stated by number (ITU-T H.273), as in video, AVIF and HEIC, to sRGB."""

from functools import cache

import cv2
import numpy as np

from asciicam.arrays import Array
from asciicam.image import Planes

# Primaries.
BT709 = 1  # which sRGB shares
BT2020 = 9
DCI_P3 = 11
DISPLAY_P3 = 12
# Transfer functions.
LINEAR = 8
SRGB = 13
PQ = 16
HLG = 18
HDR = (PQ, HLG)

TO_SRGB = {  # between linear lights
    BT2020: np.array([(1.660, -0.588, -0.073), (-0.125, 1.133, -0.008), (-0.018, -0.101, 1.119)]),
    DCI_P3: np.array([(1.158, -0.155, -0.003), (-0.042, 1.046, -0.004), (-0.018, -0.079, 1.097)]),
    DISPLAY_P3: np.array([(1.225, -0.225, 0), (-0.042, 1.042, 0), (-0.020, -0.079, 1.098)]),
}
GAMMA = 2.2
LINEAR_WHITE = 65535
PAPER_WHITE = 203  # nits
HALF_WHITE = 0.6  # the light, in paper whites, that the tone curve shows at half of the screen's white

# The constants of BT.2100, under its names.
PQ_PEAK = 10_000  # nits
PQ_M1 = 0.1593018
PQ_M2 = 78.84375
PQ_C1 = 0.8359375
PQ_C2 = 18.8515625
PQ_C3 = 18.6875
HLG_PEAK = 1000  # nits
HLG_GAMMA = 1.2
HLG_A = 0.1788328
HLG_B = 0.2846689
HLG_C = 0.5599107


def in_srgb(pixels: Array, primaries: int) -> Array:
    """Of RGB or RGBA pixels that are not HDR. The same array, unless their gamut is wide."""
    if primaries not in TO_SRGB:
        return pixels
    to_light, to_levels = _gamma_tables()
    light: Array = cv2.transform(cv2.LUT(pixels[..., :3], to_light), TO_SRGB[primaries])
    return np.dstack([to_levels[light], pixels[..., 3:]])


def from_linear(planes: Planes) -> Planes:
    """Of levels in proportion to the light, as OpenEXR has them."""
    curve = np.round(255 * np.linspace(0, 1, 256) ** (1 / GAMMA)).astype(np.uint8)
    colours = None if planes.colours is None else cv2.LUT(planes.colours, curve)
    return Planes(cv2.LUT(planes.luma, curve), colours, planes.alpha)


def tone_mapped(planes: Planes, primaries: int, transfer: int) -> Planes:
    light = _linear_light(transfer)
    luma = cv2.LUT(planes.luma, _displayed(light[:, None])[:, 0])
    if planes.colours is None:
        return planes._replace(luma=luma)
    colours = light[planes.colours]
    if primaries != BT709:
        colours = cv2.transform(colours, TO_SRGB.get(primaries, TO_SRGB[BT2020]))
    return Planes(luma, _displayed(colours), planes.alpha)


@cache
def _gamma_tables() -> tuple[Array, Array]:
    """From levels to linear light, and back."""
    to_light = np.round(LINEAR_WHITE * np.linspace(0, 1, 256) ** GAMMA)
    to_levels = np.round(255 * np.linspace(0, 1, LINEAR_WHITE + 1) ** (1 / GAMMA))
    return to_light.astype(np.uint16), to_levels.astype(np.uint8)


@cache
def _linear_light(transfer: int) -> Array:
    """What each level of HDR stands for, where 1 is paper white."""
    signal = np.arange(256, dtype=np.float32) / 255
    if transfer == PQ:
        root = signal ** (1 / PQ_M2)
        ratio = np.maximum(root - PQ_C1, 0) / (PQ_C2 - PQ_C3 * root)
        nits = PQ_PEAK * ratio ** (1 / PQ_M1)
    else:
        shadows = signal**2 / 3
        highlights = (np.exp((signal - HLG_C) / HLG_A) + HLG_B) / 12
        nits = HLG_PEAK * np.where(signal <= 1 / 2, shadows, highlights) ** HLG_GAMMA
    light: Array = nits / PAPER_WHITE
    return light


def _displayed(light: Array) -> Array:
    """Roll the highlights off by their brightest channel, which keeps their hue."""
    light = np.maximum(light, 0)
    rolled_off = light / (HALF_WHITE + light.max(axis=-1, keepdims=True))
    levels: Array = (255 * rolled_off ** (1 / GAMMA)).astype(np.uint8)
    return levels
