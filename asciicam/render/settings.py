"""How pictures are to be drawn."""

import os
from dataclasses import dataclass
from typing import Any, get_args

import numpy as np

from asciicam import options
from asciicam.options import Background, Depth, Device, StyleName


@dataclass(frozen=True)
class Settings:
    """Raises ValueError for a value that is out of range."""

    cols: int = options.DEFAULT_COLS
    style: StyleName = options.DEFAULT_STYLE
    color: Depth = "truecolor"
    background: Background = "dark"
    charset: str = options.PRINTABLE
    cell_aspect: float = 2.0
    detail: int = 0
    mirror: bool = False
    spaced: bool = False
    model: str | os.PathLike[str] = "compact"
    device: Device = "auto"
    max_rows: int | None = None  # with `cols`, a box that the picture must fit
    fill: bool = False  # cover that box, cutting off the rest
    crop: tuple[int, int, int, int] | None = None  # width, height, left and top, in pixels of the picture as shown
    zoom: float = 1.0
    centre: tuple[float, float] = (0.5, 0.5)  # of the part that shows, in shares of the width and the height
    trim: bool = False

    def __post_init__(self) -> None:
        _check_choice("style", self.style, StyleName)
        _check_choice("color", self.color, Depth)
        _check_choice("background", self.background, Background)
        _check_choice("device", self.device, Device)
        _check_range("cols", self.cols, 1, options.MAX_COLS, whole=True)
        _check_range("detail", self.detail, -options.MAX_DETAIL, options.MAX_DETAIL, whole=True)
        _check_range("cell_aspect", self.cell_aspect, options.MIN_CELL_ASPECT, options.MAX_CELL_ASPECT)
        try:
            options.check_charset(self.charset)
        except ValueError as error:
            raise ValueError(f"charset {error}") from None
        self._check_framing()

    @property
    def on_paper(self) -> bool:
        """Whether the ink is dark, on a light background."""
        return self.background == "light"

    def _check_framing(self) -> None:
        _check_range("zoom", self.zoom, 1, options.MAX_ZOOM)
        if self.max_rows is not None:
            _check_range("max_rows", self.max_rows, 1, options.MAX_ROWS, whole=True)
        elif self.fill:
            raise ValueError("fill needs max_rows, the height of the box to fill")
        for name, share in _named_parts("centre", self.centre, "x", "y"):
            _check_range(name, share, 0, 1)
        if self.crop is not None:
            parts = _named_parts("crop", self.crop, "width", "height", "left", "top")
            for (name, pixels), least in zip(parts, (1, 1, 0, 0), strict=True):
                _check_range(name, pixels, least, options.MAX_PIXELS, whole=True)


def _named_parts(name: str, value: Any, *parts: str) -> list[tuple[str, Any]]:
    if not isinstance(value, tuple | list) or len(value) != len(parts):
        raise ValueError(f"{name} must be ({', '.join(parts)}), not {value!r}")
    return [(f"{name}'s {part}", number) for part, number in zip(parts, value, strict=True)]


def _check_choice(name: str, value: Any, choices: Any) -> None:
    if value not in get_args(choices):
        raise ValueError(f"{name} must be one of {', '.join(map(repr, get_args(choices)))}, not {value!r}")


def _check_range(name: str, value: Any, least: float, most: float, whole: bool = False) -> None:
    kinds = int | np.integer if whole else int | float | np.number
    if not (isinstance(value, kinds) and least <= value <= most):
        raise ValueError(f"{name} must be a {'whole ' * whole}number from {least} to {most}, not {value!r}")
