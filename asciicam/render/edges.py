"""Luma to lines one pixel thick: the borders of regions, and the centre lines of pen strokes."""

from functools import lru_cache

import cv2
import numpy as np

from asciicam.arrays import Array
from asciicam.render import strokes
from asciicam.render.exposure import Exposure, quantiles

FAINTEST = 6  # weaker lines are sensor noise or banding, however dim the picture
SHARE_OF_STRONGEST = 0.18
DETAIL_STEP = 1.25
BORDERS = 0.33  # the most that keeps black against white within a byte
# Eyes, brows and mouths are level strokes, while hair and grass are upright ones.
LEVEL_STROKES, UPRIGHT_STROKES = 3.5, 2.1
SHORTEST = 7  # pixels, for a line that only just passes the threshold; stronger ones may be shorter
# The eye judges contrast against the light around it, so shadows are opened up first.
_OPEN_SHADOWS = (255 * ((np.arange(256) + 16) / 271) ** 0.85).astype(np.uint8)


def find_lines(luma: Array, exposure: Exposure, detail: int = 0) -> Array:
    """255 on a line and 0 elsewhere."""
    layers = strokes.separate(cv2.GaussianBlur(cv2.LUT(luma, _OPEN_SHADOWS), (3, 3), 0), exposure)
    upright, level = _line_strength(layers, 1, 0, UPRIGHT_STROKES), _line_strength(layers, 0, 1, LEVEL_STROKES)
    strength, strictness = cv2.add(upright, level), DETAIL_STEP**-detail

    [strongest] = quantiles(strength[::5, ::5], 0.985)
    threshold = max(FAINTEST, SHARE_OF_STRONGEST * strongest)
    threshold = strictness * exposure.follow("threshold", threshold, slack=0.15 * threshold)

    # Foliage, fabric and noise are strong everywhere; a line has to stand out from its surroundings.
    clutter = strokes.surroundings(strength, 8) + np.float32(threshold / 4)
    handicap = cv2.convertScaleAbs(clutter * _off_centre(*clutter.shape), alpha=strictness)
    strength = cv2.subtract(strength, cv2.resize(handicap, luma.shape[::-1]))

    # Canny is given the strength in place of a gradient, pointing across the line.
    dx = cv2.bitwise_and(strength, cv2.compare(upright, level, cv2.CMP_GT))
    lines = cv2.Canny(dx.astype(np.int16), (strength - dx).astype(np.int16), 0.7 * threshold, threshold)
    return _without_specks(lines, strength, threshold, layers.pen)


def _line_strength(layers: strokes.Layers, dx: int, dy: int, stroke_weight: float) -> Array:
    """Of the lines that one crosses by going in the direction (dx, dy).

    A border peaks in the first derivative and a stroke in the second, so their sum peaks once on either.
    """
    slope = cv2.convertScaleAbs(cv2.Sobel(layers.ground, cv2.CV_16S, dx, dy), alpha=BORDERS)
    reach, blur = (layers.pen + 1) // 4, layers.pen // 2 | 1
    if reach == 1:  # the same filter as below, in under half the time
        crest = cv2.Sobel(layers.strokes, -1, 2 * dx, 2 * dy, scale=-stroke_weight / 4)
    else:
        across, along = np.zeros(2 * reach + 1), np.array([1, 2, 1]) / 4
        across[[0, reach, -1]] = np.array([-1, 2, -1]) * stroke_weight / reach**1.4
        crest = cv2.sepFilter2D(layers.strokes, -1, *((across, along) if dx else (along, across)))
    return cv2.GaussianBlur(cv2.add(slope, crest), (blur, blur), 0)


@lru_cache(maxsize=4)
def _off_centre(height: int, width: int) -> Array:
    """How much clutter counts against a line. Little in the middle, where a camera's subject is."""
    y, x = np.ogrid[-1 : 1 : height * 1j, -1 : 1 : width * 1j]
    weights: Array = (1.4 - 0.85 * np.exp(-(((x / 0.42) ** 2 + (y / 0.75) ** 2) ** 2))).astype(np.float32)
    return weights


def _without_specks(lines: Array, strength: Array, threshold: float, pen: int) -> Array:
    """Drop short, faint pieces. A speck may be an eye on a plain face, but among many others it is texture."""
    on_line = (lines.ravel() > 0).nonzero()[0]
    width, across = lines.shape[1], -(-lines.shape[1] // 8)
    y = on_line // width
    block = (y >> 3) * across + ((on_line - y * width) >> 3)
    counts = np.bincount(block, minlength=-(-len(lines) // 8) * across).astype(np.float32)
    crowding = cv2.blur(counts.reshape(-1, across), (2 * pen + 1, 2 * pen + 1))  # line pixels in a block of 64
    needed = ((SHORTEST + (0.8 * crowding) ** 2) * pen / strokes.FINEST_PEN).take(block)
    labels = cv2.CV_16U if len(on_line) < 0xFFFF else cv2.CV_32S  # short ones are a third faster
    piece: Array = cv2.connectedComponents(lines, ltype=labels)[1].take(on_line).astype(np.intp)
    worth = np.bincount(piece, strength.take(on_line) / needed)
    lines.put(on_line[worth.take(piece) < threshold], 0)
    return lines
