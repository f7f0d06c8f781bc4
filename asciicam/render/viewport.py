"""Which part of a picture is drawn, and on how many cells."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

from asciicam import options
from asciicam.arrays import Size
from asciicam.errors import AsciicamError
from asciicam.image import WHOLE, Window
from asciicam.render.settings import Settings, check_range

type Crop = tuple[int, int, int, int]  # width, height, left and top, in pixels of the picture as shown

ROUNDS_DOWN = 0.499  # of a row: a picture may be this much taller than its box, and still fit once rounded


class Framing(NamedTuple):
    grid: Size
    window: Window  # of the picture as it comes: before any mirroring
    view: Window  # the same, but of the cropped picture as it is shown, like `Viewport.centre`
    pixels: tuple[float, float]  # the width and the height of the window


@dataclass(frozen=True)
class Viewport:
    """It may differ from one frame to the next. Raises ValueError for a value that is out of range."""

    crop: Crop | None = None
    mirror: bool = False
    zoom: float = 1.0
    centre: tuple[float, float] = (0.5, 0.5)  # of the part that shows, in shares of the width and the height
    follows: bool = True  # faces, if the settings ask for that; it is off once it has been moved by hand
    crop_from_right: bool = False  # the mirror has changed since the crop was given

    def __post_init__(self) -> None:
        check_range("zoom", self.zoom, 1, options.MAX_ZOOM)
        for name, share in _named_parts("centre", self.centre, "x", "y"):
            check_range(name, share, 0, 1)
        if self.crop is not None:
            parts = _named_parts("crop", self.crop, "width", "height", "left", "top")
            for (name, pixels), least in zip(parts, (1, 1, 0, 0), strict=True):
                check_range(name, pixels, least, options.MAX_PIXELS, whole=True)

    def changed(self, **changes: Any) -> Self:
        """A crop stays on its part of the picture, so that no mirror shows what it leaves out."""
        flips = bool(changes.get("mirror", self.mirror)) != bool(self.mirror)
        return replace(self, **changes, crop_from_right="crop" not in changes and self.crop_from_right != flips)

    def flipped(self) -> Self:
        """The same part, the other way round."""
        x, y = self.centre
        return self.changed(mirror=not self.mirror, centre=(1 - x, y))

    def is_following(self, settings: Settings) -> bool:
        return settings.follow and self.follows

    def area(self, picture: Size) -> Window:
        """All that it could ever show, before any mirroring."""
        return self._cropped(picture).flipped() if self.mirror else self._cropped(picture)

    def framing(self, settings: Settings, picture: Size) -> Framing:
        """The cropped picture is fitted to the box, and enlarged by the zoom. What overhangs the box is cut off."""
        cropped = self._cropped(picture)
        width, height = self.crop[:2] if self.crop else picture
        rows_per_col = height / width / settings.cell_aspect
        box_rows = settings.max_rows or settings.cols * rows_per_col
        cols = _fitted_cols(settings, rows_per_col) * self.zoom
        rows = cols * rows_per_col
        left, right = _span(self.centre[0], settings.cols, cols)
        top, bottom = _span(self.centre[1], box_rows, rows)
        view = Window(left, top, right, bottom)
        window = view.within(cropped)
        grid = max(1, round(min(cols, settings.cols))), max(1, round(min(rows, box_rows)))
        pixels = (window.right - window.left) * picture[0], (window.bottom - window.top) * picture[1]
        return Framing(grid, window.flipped() if self.mirror else window, view, pixels)

    def _cropped(self, picture: Size) -> Window:
        if self.crop is None:
            return WHOLE
        width, height, left, top = self.crop
        if left + width > picture[0] or top + height > picture[1]:
            crop = f"{width}x{height}+{left}+{top}"
            raise AsciicamError(f"the crop {crop} reaches outside the picture, which is {picture[0]} x {picture[1]}")
        window = Window(left / picture[0], top / picture[1], (left + width) / picture[0], (top + height) / picture[1])
        return window.flipped() if self.crop_from_right else window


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


def _named_parts(name: str, value: Any, *parts: str) -> list[tuple[str, Any]]:
    if not isinstance(value, tuple | list) or len(value) != len(parts):
        raise ValueError(f"{name} must be ({', '.join(parts)}), not {value!r}")
    return [(f"{name}'s {part}", number) for part, number in zip(parts, value, strict=True)]
