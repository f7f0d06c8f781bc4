"""The colour that each glyph is drawn in. `on_paper` means dark ink on a light background."""

import cv2
import numpy as np

from asciicam.arrays import Array

# The hue of a nearly black cell is mostly noise, which brightening would show. A little grey hides it.
_HAZE, _SATURATION = 14, 1.25  # glyphs are thin, and a thin stroke of colour looks paler than a patch
_GREY = np.tile([0.299, 0.587, 0.114], (3, 1))
_VIVID = np.column_stack([_GREY + _SATURATION * (np.eye(3) - _GREY), [_HAZE] * 3])
_LEVELS = np.arange(256)
# Hue, saturation and value. Coarse steps let neighbours share one escape code.
_STEPS = np.array([2, 12, 10])
_ON_SCREEN = np.column_stack([_LEVELS, np.minimum(_LEVELS, 190), 185 + 0.28 * _LEVELS])
_ON_PAPER = np.column_stack([_LEVELS, np.minimum(1.5 * _LEVELS, 255), 45 + 0.36 * _LEVELS])
_LEGIBLE = [(table // _STEPS * _STEPS).astype(np.uint8)[None] for table in (_ON_SCREEN, _ON_PAPER)]


def legible(colours: Array, on_paper: bool) -> Array:
    """The picture's hues, bright enough or dark enough for a thin line to show."""
    hsv = cv2.cvtColor(cv2.transform(colours, _VIVID), cv2.COLOR_RGB2HSV)
    return cv2.cvtColor(cv2.LUT(hsv, _LEGIBLE[on_paper]), cv2.COLOR_HSV2RGB)


def toned(colours: Array, wanted: Array, glyph_tones: Array, on_paper: bool) -> Array:
    """The picture's hues, as bright as each glyph must be to give its cell the `wanted` tone."""
    hazy = cv2.transform(255 - colours if on_paper else colours, _VIVID)
    brightness = np.minimum(wanted / glyph_tones, np.float32(255))
    gain = brightness / cv2.cvtColor(hazy, cv2.COLOR_RGB2GRAY)
    inks = cv2.multiply(hazy, cv2.merge([gain] * 3), dtype=cv2.CV_8U)
    return 255 - inks if on_paper else inks
