"""Measures of how well a text frame shows its picture, as seen in a terminal with cells of 8 x 16 pixels."""

from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from asciicam import TextFrame
from asciicam.arrays import Array
from asciicam.outputs.raster.raster import rgb
from asciicam.render.text.ansi import SPACE

CELL = (8, 16)
STROKE_REACH = 3  # pixels between a stroke and the line that it may stand for
STROKE_ANGLE = np.radians(22.5)  # by which their directions may differ
FAINTEST_STROKE = 0.15
BANDS = (1.5, 3, 6)  # of detail, each between a blur of this many pixels and one of twice as many
PATCH = 32  # pixels
GLANCE = 4  # pixels of blur, through which two drawings are compared


def in_colour(frame: TextFrame, font: Path) -> Array:
    """RGB, with white ink on a black ground where the frame has no colours of its own."""
    cols, rows = frame.size
    if frame.colours is None:
        frame = replace(frame, colours=np.full((rows, cols, 3), 255, np.uint8))
    return rgb(frame, (cols * CELL[0], rows * CELL[1]), font)


def shown(frame: TextFrame, font: Path) -> Array:
    """Brightness from 0 to 1."""
    light: Array = cv2.cvtColor(in_colour(frame, font), cv2.COLOR_RGB2GRAY) / np.float32(255)
    return light


def colour_error(drawn: Array, picture: Array) -> float:
    """Between two RGB pictures, in levels, over square patches."""
    patches = drawn.shape[1] // PATCH, drawn.shape[0] // PATCH
    ours, theirs = (cv2.resize(pixels, patches, interpolation=cv2.INTER_AREA) for pixels in (drawn, picture))
    return float(cv2.absdiff(ours, theirs).mean())


def commonest(frame: TextFrame) -> float:
    """The share of its characters that are the same one."""
    glyphs = frame.glyphs[frame.glyphs != SPACE]
    return float(np.bincount(glyphs).max() / len(glyphs))


def stroke_matches(drawn: Array, lines: Array) -> Array:
    """Counts for `contours.f_score`, of crest pixels that have a crest of the other picture near and parallel."""
    ours = _crest_directions(drawn)
    theirs = _crest_directions(lines)
    return np.array([*_with_a_partner(ours, theirs), *_with_a_partner(theirs, ours)])


def lost_detail(drawn: Array, picture: Array) -> float:
    """1 minus the correlation with an RGB picture, averaged over the bands, once the cells' pattern is blurred away."""
    grey = cv2.cvtColor(cv2.resize(picture, drawn.shape[::-1], interpolation=cv2.INTER_AREA), cv2.COLOR_RGB2GRAY)
    planes = [cv2.blur(plane.astype(np.float32), CELL) for plane in (drawn, grey)]
    bands = [[_blurred(plane, blur) - _blurred(plane, 2 * blur) for plane in planes] for blur in BANDS]
    return 1 - float(np.mean([_correlation(*pair) for pair in bands]))


def likeness(first: Array, second: Array) -> float:
    return _correlation(_blurred(first, GLANCE), _blurred(second, GLANCE))


def flicker(frames: list[TextFrame], cells: Array | bool = True) -> float:
    """The share of the inked ones among those cells whose glyph changes from one frame to the next."""
    glyphs = np.array([frame.glyphs for frame in frames])
    inked = cells & ((glyphs[1:] != SPACE) | (glyphs[:-1] != SPACE))
    return float((inked & (glyphs[1:] != glyphs[:-1])).sum() / max(1, int(inked.sum())))


def _crest_directions(plane: Array) -> Array:
    """The angle across each bright stroke, on its crest; NaN elsewhere."""
    soft = _blurred(plane, 1)
    slope = cv2.Scharr(soft, cv2.CV_32F, 1, 0) + 1j * cv2.Scharr(soft, cv2.CV_32F, 0, 1)
    # Squaring makes the opposite slopes of a stroke's two sides agree.
    doubled = slope * slope
    across = np.arctan2(_blurred(doubled.imag, 1.5), _blurred(doubled.real, 1.5)) / 2
    y, x = np.indices(soft.shape, np.float32)
    ahead = cv2.remap(soft, x + np.cos(across), y + np.sin(across), cv2.INTER_LINEAR)
    behind = cv2.remap(soft, x - np.cos(across), y - np.sin(across), cv2.INTER_LINEAR)
    crests: Array = np.where((soft > FAINTEST_STROKE) & (soft > ahead) & (soft >= behind), across, np.nan)
    return crests


def _with_a_partner(these: Array, those: Array) -> tuple[int, int]:
    y, x = np.nonzero(~np.isnan(these))
    padded = np.pad(those, STROKE_REACH, constant_values=np.nan)
    offsets = np.indices((2 * STROKE_REACH + 1,) * 2).reshape(2, -1)
    down, right = offsets[:, np.hypot(*(offsets - STROKE_REACH)) <= STROKE_REACH]
    turns = padded[y[:, None] + down, x[:, None] + right] - these[y, x, None]
    return int((abs(np.sin(turns)) <= np.sin(STROKE_ANGLE)).any(axis=1).sum()), len(y)


def _blurred(plane: Array, pixels: float) -> Array:
    return cv2.GaussianBlur(np.ascontiguousarray(plane, np.float32), (0, 0), pixels)


def _correlation(first: Array, second: Array) -> float:
    return float(np.corrcoef(first.ravel(), second.ravel())[0, 1])
