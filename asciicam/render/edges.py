"""Luma to lines one pixel thick: the borders of regions, and the centre lines of pen strokes."""

import cv2
import numpy as np

from asciicam.arrays import Array, Size
from asciicam.render.exposure import Exposure, quantiles
from asciicam.render.image import scale

# The eye judges contrast against the light around it, so shadows are opened up first.
_OPEN_SHADOWS = (255 * ((np.arange(256) + 16) / 271) ** 0.75).astype(np.uint8)
FAINTEST = 7  # weaker lines are sensor noise or banding, however dim the picture
SHARE_OF_STRONGEST = 0.22
DETAIL_STEP = 1.25
SHORTEST = 7  # pixels, for a line that only just passes the threshold; stronger ones may be shorter


def find_lines(luma: Array, exposure: Exposure, detail: int = 0) -> Array:
    """255 on a line and 0 elsewhere."""
    ground, strokes, pen = _separate_strokes(cv2.GaussianBlur(cv2.LUT(luma, _OPEN_SHADOWS), (3, 3), 0))
    dx, dy = cv2.spatialGradient(cv2.GaussianBlur(ground, (5, 5), 0))
    # A border peaks in the first derivative and a stroke in the second. Their sum peaks once on either.
    bend = -(pen**2) / 50
    across = cv2.add(cv2.convertScaleAbs(dx, alpha=0.3), cv2.Sobel(strokes, cv2.CV_8U, 2, 0, scale=bend))
    down = cv2.add(cv2.convertScaleAbs(dy, alpha=0.3), cv2.Sobel(strokes, cv2.CV_8U, 0, 2, scale=bend))
    strength = cv2.add(across, down)

    [strongest] = quantiles(strength[::5, ::5], 0.985)
    threshold = max(FAINTEST, SHARE_OF_STRONGEST * strongest)
    threshold = exposure.follow("threshold", threshold, slack=0.15 * threshold) / DETAIL_STEP**detail

    # Foliage, fabric and noise are strong everywhere; a line has to stand out from its surroundings.
    strength = cv2.addWeighted(strength, 1, _surroundings(strength, 8), -1.1 / DETAIL_STEP**detail, 0)
    sideways = strength & cv2.compare(across, down, cv2.CMP_GT)
    lines = cv2.Canny(
        sideways.astype(np.int16), (strength - sideways).astype(np.int16), threshold / 2, threshold
    )
    return _without_specks(lines, strength, threshold)


def _separate_strokes(luma: Array) -> tuple[Array, Array, int]:
    """The picture without its thin strokes, the strokes alone, and the widest that counts as thin."""
    pen = max(5, round(luma.size**0.5 / 70) | 1)
    nib = np.ones((pen, pen), np.uint8)
    without_light, without_dark = (
        cv2.morphologyEx(luma, op, nib) for op in (cv2.MORPH_OPEN, cv2.MORPH_CLOSE)
    )
    # The gap between two dark strokes looks like a light one. The paper around them settles which it is.
    ground = cv2.min(cv2.max(_surroundings(luma, pen - 1), without_light), without_dark)
    # In photographs most light strokes are highlights, which nobody would draw.
    strokes = cv2.addWeighted(cv2.subtract(ground, luma), 1, cv2.subtract(luma, ground), 0.35, 0)
    return ground, cv2.GaussianBlur(strokes, (pen - 2, pen - 2), 0), pen


def _surroundings(plane: Array, step: int) -> Array:
    """The median over a window five steps wide."""
    return cv2.resize(cv2.medianBlur(scale(plane, _shrunk(plane, step)), 5), plane.shape[::-1])


def _without_specks(lines: Array, strength: Array, threshold: float) -> Array:
    """Drop short, faint pieces. A speck may be an eye on a plain face, but among many others it is texture."""
    on_line = np.flatnonzero(lines > 0)
    piece = cv2.connectedComponents(lines)[1].take(on_line)
    crowding = cv2.resize(cv2.blur(scale(lines, _shrunk(lines, 8)), (11, 11)), lines.shape[::-1]).take(
        on_line
    )
    worth = np.bincount(piece, strength.take(on_line) / _LENGTH_NEEDED.take(crowding))
    lines.put(on_line[worth.take(piece) < threshold], 0)
    return lines


_LENGTH_NEEDED = SHORTEST + 25 * (np.arange(256) / 25) ** 3  # by the share of line pixels around, of 255


def _shrunk(plane: Array, step: int) -> Size:
    return max(1, plane.shape[1] // step), max(1, plane.shape[0] // step)
