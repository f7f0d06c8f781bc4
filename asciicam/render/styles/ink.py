"""The colour that each glyph is drawn in. `on_paper` means dark ink on a light background."""

from functools import cache, lru_cache

import cv2
import numpy as np

from asciicam.arrays import Array
from asciicam.options import tint_colour
from asciicam.render.text.cells import Cells

HALF_OPAQUE = 128
HAZE = 14  # levels of grey; they hide the hue of a nearly black cell, which is mostly noise
SATURATION = 1.25  # glyphs are thin, and a thin stroke of colour looks paler than a patch
_GREY = np.tile([0.299, 0.587, 0.114], (3, 1))

# Toned inks
GREY_REMOVED = 0.3  # of a colour's weakest channel, to the same end
PALEST = 0.4  # the most white that is mixed into a hue that cannot be bright enough; more would wash it out

# Legible inks, as tables for hue, saturation and value.
SCREEN_MOST_SATURATION = 190
SCREEN_DARKEST = 185
SCREEN_SLOPE = 0.28
PAPER_SATURATION = 1.5
PAPER_DARKEST = 45
PAPER_SLOPE = 0.36
STEPS = np.array([2, 12, 10])  # coarse, so that neighbours share one escape code
_LEVELS = np.arange(256)
_ON_SCREEN = [_LEVELS, np.minimum(_LEVELS, SCREEN_MOST_SATURATION), SCREEN_DARKEST + SCREEN_SLOPE * _LEVELS]
_ON_PAPER = [_LEVELS, np.minimum(PAPER_SATURATION * _LEVELS, 255), PAPER_DARKEST + PAPER_SLOPE * _LEVELS]
_LEGIBLE = [(np.dstack(table) // STEPS * STEPS).astype(np.uint8) for table in (_ON_SCREEN, _ON_PAPER)]

SHARPENING_REACH = 0.8  # cells across
# In luma.
DARKEST_TINT = 120
PALEST_TINT_ON_PAPER = 70


def legible(colours: Array, on_paper: bool) -> Array:
    """The picture's hues, bright enough or dark enough for a thin line to show."""
    hsv = cv2.cvtColor(saturated(colours, SATURATION, HAZE), cv2.COLOR_RGB2HSV)
    hsv = cv2.LUT(hsv, _LEGIBLE[on_paper])
    if on_paper:  # a black pen takes so little of a cell that its colour is the paper's: so the paler, the darker
        hsv[..., 2] = np.minimum(hsv[..., 2], PAPER_DARKEST + hsv[..., 1] // 2)
    return cv2.cvtColor(hsv, cv2.COLOR_HSV2RGB)


def faded(inks: Array, levels: Array, on_paper: bool) -> Array:
    """Towards the background. A level of 255 leaves an ink as it is."""
    contrast = 255 - inks if on_paper else inks
    contrast = cv2.multiply(contrast, in_each_channel(levels), scale=1 / 255)
    return 255 - contrast if on_paper else contrast


def toned(colours: Array, wanted: Array, glyph_tones: Array, on_paper: bool) -> Array:
    """The picture's hues, as bright as each glyph must be to give its cell the `wanted` tone."""
    colours = 255 - colours if on_paper else colours
    red, green, blue = cv2.split(colours)
    grey = np.float32(HAZE) - np.float32(GREY_REMOVED) * cv2.min(cv2.min(red, green), blue)
    luma = grey + cv2.cvtColor(colours, cv2.COLOR_RGB2GRAY)
    highest = grey + cv2.max(cv2.max(red, green), blue)
    brightness = np.minimum(wanted / glyph_tones, np.float32(255))
    # A channel that clipped would turn the hue. So a colour that cannot be so bright goes paler.
    gain = np.minimum(brightness / luma, 255 / highest)
    reached = gain * luma
    paling = np.minimum((brightness - reached) / (256 - reached), np.float32(PALEST))
    gain *= 1 - paling
    inks = relit(colours, gain, gain * grey + 255 * paling)
    return 255 - inks if on_paper else inks


def with_luma(colours: Array, luma: Array) -> Array:
    """Colours come from a few samples of a cell, and luma from all its pixels."""
    error = cv2.subtract(luma, cv2.cvtColor(colours, cv2.COLOR_RGB2GRAY), dtype=cv2.CV_32F)
    return cv2.add(colours, in_each_channel(error), dtype=cv2.CV_8U)


def sharpened(colours: Array, amount: float) -> Array:
    """Of cells, which have lost the edges that lay inside them."""
    around = cv2.GaussianBlur(colours, (7, 3), sigmaX=SHARPENING_REACH, sigmaY=SHARPENING_REACH / 2)
    return cv2.addWeighted(colours, 1 + amount, around, -amount, 0)


def tinted(cells: Cells, tint: str, on_paper: bool) -> Cells:
    """Of grey ones: from black to the tint on a screen, and from the tint to white on paper."""
    assert cells.inks is not None
    ramp = _ramp(tint, on_paper)
    backgrounds = cells.backgrounds
    if backgrounds is not None:
        grounds = opaque(cv2.LUT(cv2.cvtColor(backgrounds, cv2.COLOR_RGBA2RGB), ramp))
        backgrounds = cv2.copyTo(grounds, cv2.extractChannel(backgrounds, 3))
    return Cells(cells.glyphs, cv2.LUT(cells.inks, ramp), backgrounds)


@lru_cache(maxsize=8)
def _ramp(tint: str, on_paper: bool) -> Array:
    """A tint that would not show goes paler, or darker on paper. Neither changes its hue."""
    colour = np.array(tint_colour(tint), float)
    luma = _GREY[0] @ colour
    if on_paper:
        ends = colour * min(1, PALEST_TINT_ON_PAPER / max(luma, 1)), np.full(3, 255)
    else:
        ends = np.zeros(3), 255 - (255 - colour) * min(1, (255 - DARKEST_TINT) / max(255 - luma, 1))
    return np.linspace(*ends, 256).round().astype(np.uint8)[None]


def relit(colours: Array, gain: Array, grey: Array) -> Array:
    """Each colour times its gain, plus its grey. Neither changes a hue."""
    return cv2.add(colours * in_each_channel(gain), in_each_channel(grey), dtype=cv2.CV_8U)


def in_each_channel(plane: Array) -> Array:
    return cv2.cvtColor(plane, cv2.COLOR_GRAY2RGB)


def saturated(colours: Array, times: float, haze: int = 0) -> Array:
    return cv2.transform(colours, _saturation(times, haze))


@cache
def _saturation(times: float, haze: int) -> Array:
    return np.column_stack([_GREY + times * (np.eye(3) - _GREY), [haze] * 3])


def opaque(grounds: Array) -> Array:
    """As backgrounds."""
    return cv2.cvtColor(grounds, cv2.COLOR_RGB2RGBA)


def cleared(cells: Cells, clear: Array, colours: Array, on_paper: bool) -> Cells:
    """With the terminal's background where `clear` is true, and there an ink of the picture's that shows on it."""
    assert cells.inks is not None and cells.backgrounds is not None
    clear = clear[..., None]
    return Cells(cells.glyphs, np.where(clear, legible(colours, on_paper), cells.inks), cells.backgrounds * ~clear)
