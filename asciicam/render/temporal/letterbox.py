"""The black bars around a film, which are no part of its picture."""

from typing import NamedTuple

import cv2
import numpy as np

from asciicam.arrays import Array

# In levels
LIGHTEST_BAR = 24  # video's black is 16 where its range was not expanded
BAR_NOISE = 3  # a pixel is lit if it is this much lighter than the lightest on the frame's rim
FLAT = 6  # between the lightest and the darkest of a plain area

# Shares of a row's pixels that are lit
PICTURE_ROW = 0.5  # more than subtitles and logos light up
EMPTY_ROW = 0.15  # a codec rings a little beyond the picture

SOFT_EDGE = 2  # pixels over which a bar fades into the picture
THIN_BAR = 0.02  # of the frame; one this thin needs none opposite it
NARROWEST_PICTURE = 0.25  # of the frame; an upright phone's video in a wide one has a third
FILLED = 0.6  # of a picture is lit; a drawing on a black ground has less
SAMPLING = 4  # one pixel in this many is looked at, along a bar

Extent = tuple[int, int]  # the first row or column of the picture, and the first beyond it


class Box(NamedTuple):
    """The picture between bars, in pixels of the luma plane."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def inside(self) -> tuple[slice, slice]:
        return np.s_[self.top : self.bottom, self.left : self.right]


class Letterbox:
    """Once seen, they are remembered for as long as they stay black: a dark scene does not show where they end."""

    def __init__(self) -> None:
        self._rows: Extent | None = None
        self._cols: Extent | None = None

    def picture(self, luma: Array) -> Box | None:
        """None if there are no bars."""
        height, width = luma.shape
        has_black_corner = min(luma[0, 0], luma[-1, -1]) <= LIGHTEST_BAR
        rows = _between_bars(luma, self._rows) if has_black_corner else None
        cols = _between_bars(luma.T, self._cols) if has_black_corner else None
        top, bottom = rows or (0, height)
        left, right = cols or (0, width)
        box = Box(left, top, right, bottom)
        remembered = (rows, cols) == (self._rows, self._cols)
        if not (rows or cols) or not (remembered or _is_picture(luma, box)):
            self._rows = None
            self._cols = None
            return None
        self._rows = rows
        self._cols = cols
        return box


def blackened(luma: Array, box: Box) -> Array:
    """With the bars' noise gone. Subtitles in them stay."""
    cleaned = cv2.threshold(luma, LIGHTEST_BAR, 0, cv2.THRESH_TOZERO)[1]
    cleaned[box.inside] = luma[box.inside]
    return cleaned


def _between_bars(luma: Array, known: Extent | None) -> Extent | None:
    """Of bars above and below."""
    black = int(min(luma[0].max(), luma[-1].max()))
    if black > LIGHTEST_BAR:
        return None
    # A dark film shows its edges only against bars that have no noise.
    spans = (_lit_span((luma[:, ::SAMPLING] > black + noise).mean(axis=1), known) for noise in (BAR_NOISE, 0))
    return next(filter(None, spans), None)


def _lit_span(lit: Array, known: Extent | None) -> Extent | None:
    """From the share of each row that is lit."""
    rows = np.flatnonzero(lit > PICTURE_ROW)
    top, bottom = (int(rows[0]), int(rows[-1]) + 1) if len(rows) else known or (0, 0)
    if known and _ends_straight(lit, *known) and known[0] - SOFT_EDGE <= top and bottom <= known[1] + SOFT_EDGE:
        return known
    thinner, thicker = sorted((top, len(lit) - bottom))
    paired = thinner > 0 or 0 < thicker <= THIN_BAR * len(lit)
    if paired and bottom - top > NARROWEST_PICTURE * len(lit) and _ends_straight(lit, top, bottom):
        return top, bottom
    return None


def _ends_straight(lit: Array, top: int, bottom: int) -> bool:
    above = lit[max(0, top - SOFT_EDGE)] if top else 0
    below = lit[min(len(lit), bottom + SOFT_EDGE) - 1] if bottom < len(lit) else 0
    return bool(max(above, below) <= EMPTY_ROW)


def _is_picture(luma: Array, box: Box) -> bool:
    """And not artwork on a black ground, such as a band, a card or a drawn frame, whose edges are to be drawn."""
    inner = luma[box.inside][SOFT_EDGE:-SOFT_EDGE, SOFT_EDGE:-SOFT_EDGE]
    rims = [int(side.max()) for side in _sides(luma)]
    black = min(rims)
    if not inner.size or np.mean(inner > black) < FILLED:
        return False
    # A film that reaches two sides of the frame may be plain along its edges, so long as it shows something.
    telling = np.concatenate(_sides(inner)) if max(rims) <= black + BAR_NOISE else inner
    return bool(np.ptp(telling) > FLAT)


def _sides(plane: Array) -> list[Array]:
    return [plane[0], plane[-1], plane[:, 0], plane[:, -1]]
