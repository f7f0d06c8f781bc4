"""The black bars around a film, which are no part of its picture."""

from typing import NamedTuple

import cv2
import numpy as np

from asciicam.arrays import Array

BLACK = 14  # levels; a bar has a codec's noise
# Shares of a row's pixels that are not black.
PICTURE_ROW = 0.5  # more than subtitles and logos light up
EMPTY_ROW = 0.02
SOFT_EDGE = 2  # pixels over which a bar fades into the picture
LOPSIDED = 0.02  # of the frame, by which two opposite bars may differ
NARROWEST_PICTURE = 0.25  # of the frame; an upright phone's video in a wide one has a third
FLAT = 3  # levels of deviation


class Box(NamedTuple):
    """In pixels of the luma plane. The right and the bottom are just outside it."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def inside(self) -> tuple[slice, slice]:
        return np.s_[self.top : self.bottom, self.left : self.right]


class Bars:
    """Once seen, they are remembered for as long as they stay black: a dark scene does not show where they end."""

    def __init__(self) -> None:
        self._rows: tuple[int, int] | None = None
        self._cols: tuple[int, int] | None = None

    def picture(self, luma: Array) -> Box | None:
        """What lies between the bars, if there are any."""
        height, width = luma.shape
        self._rows = _between_bars(luma, self._rows)
        self._cols = _between_bars(luma.T, self._cols)
        if not (self._rows or self._cols):
            return None
        top, bottom = self._rows or (0, height)
        left, right = self._cols or (0, width)
        box = Box(left, top, right, bottom)
        # With black all around it, a plain box is a shape to draw.
        if self._rows and self._cols and _has_plain_rim(luma[box.inside]):
            self._rows = self._cols = None
            return None
        return box


def blackened(luma: Array, box: Box) -> Array:
    """With the bars' noise gone. Subtitles in them stay."""
    cleaned = cv2.threshold(luma, BLACK, 0, cv2.THRESH_TOZERO)[1]
    cleaned[box.inside] = luma[box.inside]
    return cleaned


def _between_bars(luma: Array, known: tuple[int, int] | None) -> tuple[int, int] | None:
    """The first row of the picture, and the first below it."""
    if luma[0].max() > BLACK and luma[-1].max() > BLACK:
        return None
    lit = (luma[:, ::4] > BLACK).mean(axis=1)
    rows = np.flatnonzero(lit > PICTURE_ROW)
    if known and _are_empty_beside(lit, *known) and (not len(rows) or known[0] <= rows[0] + 1 <= rows[-1] <= known[1]):
        return known
    if not len(rows):
        return None
    top = int(rows[0])
    bottom = int(rows[-1]) + 1
    centred = abs(top - (len(lit) - bottom)) <= max(SOFT_EDGE, LOPSIDED * len(lit))
    barred = top > 0 or bottom < len(lit)
    if centred and barred and bottom - top > NARROWEST_PICTURE * len(lit) and _are_empty_beside(lit, top, bottom):
        return top, bottom
    return None


def _are_empty_beside(lit: Array, top: int, bottom: int) -> bool:
    """Whether the picture ends in a straight line at both of those rows."""
    return bool(max(lit[max(0, top - SOFT_EDGE)], lit[min(len(lit), bottom + SOFT_EDGE) - 1]) <= EMPTY_ROW)


def _has_plain_rim(picture: Array) -> bool:
    inner = picture[SOFT_EDGE:-SOFT_EDGE, SOFT_EDGE:-SOFT_EDGE]
    return not inner.size or bool(np.concatenate([inner[0], inner[-1], inner[:, 0], inner[:, -1]]).std() < FLAT)
