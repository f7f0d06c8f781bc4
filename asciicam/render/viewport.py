"""Which part of a picture is drawn, and on how many cells."""

from typing import NamedTuple

from asciicam.arrays import Size
from asciicam.errors import AsciicamError
from asciicam.render.image import WHOLE, Window
from asciicam.render.settings import Settings

ROUNDS_DOWN = 0.499  # of a row: a picture may be this much taller than its box, and still fit once rounded


class Framing(NamedTuple):
    grid: Size
    window: Window  # of the picture as it comes: before any mirroring
    view: Window  # the same, but of the cropped picture as it is shown, like `Settings.centre`


def framing(settings: Settings, picture: Size) -> Framing:
    """The cropped picture is fitted to the box, and enlarged by the zoom. What overhangs the box is cut off."""
    cropped = _cropped(settings, picture)
    width, height = settings.crop[:2] if settings.crop else picture
    rows_per_col = height / width / settings.cell_aspect
    box_rows = settings.max_rows or settings.cols * rows_per_col
    cols = _fitted_cols(settings, rows_per_col) * settings.zoom
    rows = cols * rows_per_col
    left, right = _span(settings.centre[0], settings.cols, cols)
    top, bottom = _span(settings.centre[1], box_rows, rows)
    view = Window(left, top, right, bottom)
    window = view.within(cropped)
    grid = max(1, round(min(cols, settings.cols))), max(1, round(min(rows, box_rows)))
    return Framing(grid, window.flipped() if settings.mirror else window, view)


def _cropped(settings: Settings, picture: Size) -> Window:
    if settings.crop is None:
        return WHOLE
    width, height, left, top = settings.crop
    if left + width > picture[0] or top + height > picture[1]:
        raise AsciicamError(
            f"the crop {width}x{height}+{left}+{top} reaches outside the picture, which is {picture[0]} x {picture[1]}"
        )
    return Window(left / picture[0], top / picture[1], (left + width) / picture[0], (top + height) / picture[1])


def _fitted_cols(settings: Settings, rows_per_col: float) -> float:
    if settings.max_rows is None:
        return settings.cols
    if settings.fill:
        return max(settings.cols, settings.max_rows / rows_per_col)
    by_height = (settings.max_rows + ROUNDS_DOWN) / rows_per_col
    return min(settings.cols, int(by_height) or by_height)


def _span(centre: float, box: float, picture: float) -> tuple[float, float]:
    """The shares of one side between which it shows, as near `centre` as the picture's edges allow."""
    if picture < box + 0.5:  # it fits once rounded
        return 0, 1
    shown = box / picture
    start = min(max(centre - shown / 2, 0), 1 - shown)
    return start, start + shown
