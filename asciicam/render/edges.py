"""Luma to lines one pixel thick: the borders of regions, and the centre lines of pen strokes."""

from functools import lru_cache

import cv2
import numpy as np

from asciicam.arrays import Array, Size
from asciicam.render.exposure import Exposure, quantiles
from asciicam.render.image import scale

# The eye judges contrast against the light around it, so shadows are opened up first.
_OPEN_SHADOWS = (255 * ((np.arange(256) + 16) / 271) ** 0.85).astype(np.uint8)
FAINTEST = 6  # weaker lines are sensor noise or banding, however dim the picture
SHARE_OF_STRONGEST = 0.18
DETAIL_STEP = 1.25
# Eyes, brows and mouths are level strokes, while hair and grass are upright ones.
LEVEL_STROKES, UPRIGHT_STROKES = 3.5, 2.1
HIGHLIGHTS = 0.25  # the weight of a light stroke beside a dark one
FLAT_IN_A_DRAWING, BOLD = 0.7, 90  # the share of bare paper, and the levels between it and a bold stroke
SHORTEST = 7  # pixels, for a line that only just passes the threshold; stronger ones may be shorter


def find_lines(luma: Array, exposure: Exposure, detail: int = 0) -> Array:
    """255 on a line and 0 elsewhere."""
    luma = cv2.GaussianBlur(cv2.LUT(luma, _OPEN_SHADOWS), (3, 3), 0)
    pen = _pen_size(luma, exposure)
    ground = _without_strokes(luma, pen)
    strokes = _strokes(luma, ground, exposure)
    dx, dy = cv2.spatialGradient(ground)
    # A border peaks in the first derivative and a stroke in the second. Their sum peaks once on either.
    upright, level = _crests(strokes, pen, UPRIGHT_STROKES, True), _crests(strokes, pen, LEVEL_STROKES, False)
    blur = (pen // 2 | 1,) * 2
    across = cv2.GaussianBlur(cv2.add(cv2.convertScaleAbs(dx, alpha=0.33), upright), blur, 0)
    down = cv2.GaussianBlur(cv2.add(cv2.convertScaleAbs(dy, alpha=0.33), level), blur, 0)
    strength = cv2.add(across, down)

    [strongest] = quantiles(strength[::5, ::5], 0.985)
    threshold = max(FAINTEST, SHARE_OF_STRONGEST * strongest)
    threshold = exposure.follow("threshold", threshold, slack=0.15 * threshold) / DETAIL_STEP**detail

    # Foliage, fabric and noise are strong everywhere; a line has to stand out from its surroundings.
    busy = _surroundings(strength, 8)
    handicap = cv2.convertScaleAbs(
        (busy + np.float32(threshold / 4)) * _off_centre(*busy.shape), alpha=DETAIL_STEP**-detail
    )
    strength = cv2.subtract(strength, cv2.resize(handicap, luma.shape[::-1]))
    sideways = cv2.bitwise_and(strength, cv2.compare(across, down, cv2.CMP_GT))
    lines = cv2.Canny(sideways.astype(np.int16), (strength - sideways).astype(np.int16), 0.7 * threshold, threshold)
    return _without_specks(lines, strength, threshold, pen)


def _pen_size(luma: Array, exposure: Exposure) -> int:
    """An odd number of pixels, wider than the strokes. Only a drawing's bold strokes are measured."""
    pen = finest = max(5, luma.size**0.5 / 70)
    step = round(finest / 2)
    small = scale(luma, _shrunk(luma, step))
    outline = _outline(small)
    if np.count_nonzero(outline < 4) > FLAT_IN_A_DRAWING * small.size:
        bold = (cv2.absdiff(small, _without_strokes(small, 7)) > BOLD).view(np.uint8)
        sides = np.count_nonzero(_outline(bold))
        width = step * 2.6 * np.count_nonzero(bold) / max(1, sides)
        # Anything wider is a shape, with two sides to draw, and a few slivers between shapes are no pen.
        if width < 1.5 * finest and 2 * sides > np.count_nonzero(outline > BOLD / 2):
            pen = max(finest, 2.6 * width)
    return int(exposure.follow("pen", pen, slack=2)) | 1


def _outline(plane: Array) -> Array:
    return cv2.morphologyEx(plane, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))


def _crests(strokes: Array, pen: int, weight: float, upright: bool) -> Array:
    """How far each pixel stands above those on either side of a stroke through it."""
    reach = (pen + 1) // 4
    through, along = np.zeros(2 * reach + 1), np.array([1, 2, 1]) / 4
    through[[0, reach, -1]] = np.array([-1, 2, -1]) * weight / reach**1.4
    return cv2.sepFilter2D(strokes, -1, *((through, along) if upright else (along, through)))


def _without_strokes(luma: Array, pen: int) -> Array:
    nib = np.ones((pen, pen), np.uint8)
    without_light, without_dark = (cv2.morphologyEx(luma, op, nib) for op in (cv2.MORPH_OPEN, cv2.MORPH_CLOSE))
    # The gap between two dark strokes looks like a light one. The paper around them settles which it is.
    paper = cv2.resize(_surroundings(luma, pen - 1), luma.shape[::-1])
    return cv2.min(cv2.max(paper, without_light), without_dark)


def _strokes(luma: Array, ground: Array, exposure: Exposure) -> Array:
    dark, light = cv2.subtract(ground, luma), cv2.subtract(luma, ground)
    # In a photograph light strokes are highlights, which nobody would draw. On a blackboard they are all there is.
    chalk = min(1, HIGHLIGHTS * max(1, cv2.mean(light)[0] / (2 * cv2.mean(dark)[0] + 1e-3)))
    return cv2.addWeighted(dark, 1, light, exposure.follow("chalk", chalk, slack=0.1), 0)


def _surroundings(plane: Array, step: int) -> Array:
    """The median over a window five steps wide, at every step."""
    return cv2.medianBlur(scale(plane, _shrunk(plane, step)), 5)


@lru_cache(maxsize=4)
def _off_centre(height: int, width: int) -> Array:
    """How much clutter counts against a line. Little in the middle, where a camera's subject is."""
    y, x = np.ogrid[-1 : 1 : height * 1j, -1 : 1 : width * 1j]
    weights: Array = (1.4 - 0.85 * np.exp(-(((x / 0.42) ** 2 + (y / 0.75) ** 2) ** 2))).astype(np.float32)
    return weights


def _without_specks(lines: Array, strength: Array, threshold: float, pen: int) -> Array:
    """Drop short, faint pieces. A speck may be an eye on a plain face, but among many others it is texture."""
    on_line = np.flatnonzero(lines > 0)
    piece: Array = cv2.connectedComponents(lines)[1].take(on_line)
    density = cv2.blur(scale(lines, _shrunk(lines, 8)), (2 * pen + 1, 2 * pen + 1))
    shortest = (SHORTEST + (density / 5) ** 2) * pen / 5
    y, x = np.divmod(on_line, lines.shape[1])
    needed = shortest[y * len(density) // len(lines), x * density.shape[1] // lines.shape[1]]
    worth = np.bincount(piece, strength.take(on_line) / needed)
    lines.put(on_line[worth.take(piece) < threshold], 0)
    return lines


def _shrunk(plane: Array, step: int) -> Size:
    return max(1, plane.shape[1] // step), max(1, plane.shape[0] // step)
