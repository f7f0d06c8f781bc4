"""How pictures are to be drawn."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, get_args

import numpy as np

from asciicam import options
from asciicam.options import Background, Depth, Device, Edges, StrPath, StyleName
from asciicam.render.text.theme import THEMES, Theme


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
    spaced: bool = False
    model: StrPath = "compact"
    device: Device = "auto"
    max_rows: int | None = None  # with `cols`, a box that the picture must fit
    fill: bool = False  # cover that box, cutting off the rest
    trim: bool = False
    unicode: bool = False  # braille or block elements, in place of the charset
    tint: str | None = None
    without: str = ""
    follow: bool = False  # frame the faces, expose for them, and draw their features
    cutout: bool = False  # leave out all but the people
    edges: Edges = "learned"  # by the line finder, or by plain blur and Canny

    def __post_init__(self) -> None:
        _check_choice("style", self.style, StyleName)
        _check_choice("color", self.color, Depth)
        _check_choice("background", self.background, Background)
        _check_choice("device", self.device, Device)
        _check_choice("edges", self.edges, Edges)
        check_range("cols", self.cols, 1, options.MAX_COLS, whole=True)
        check_range("detail", self.detail, -options.MAX_DETAIL, options.MAX_DETAIL, whole=True)
        check_range("cell_aspect", self.cell_aspect, options.MIN_CELL_ASPECT, options.MAX_CELL_ASPECT)
        _check_text("charset", self.charset, options.check_charset)
        _check_text("without", self.without, partial(options.check_without, charset=self.charset))
        if self.tint is not None:
            _check_text("tint", self.tint, options.tint_colour)
        if self.max_rows is not None:
            check_range("max_rows", self.max_rows, 1, options.MAX_ROWS, whole=True)
        elif self.fill:
            raise ValueError("fill needs max_rows, the height of the box to fill")

    @property
    def watches_people(self) -> bool:
        return self.follow or self.cutout

    @property
    def theme(self) -> Theme:
        return THEMES[self.background]


def _check_choice(name: str, value: Any, choices: Any) -> None:
    if value not in get_args(choices):
        given = repr(value) if isinstance(value, str) else f"the {type(value).__name__} {value!r}"
        raise ValueError(f"{name} must be one of {', '.join(map(repr, get_args(choices)))}, not {given}")


def _check_text(name: str, value: Any, check: Callable[[str], object]) -> None:
    try:
        if not isinstance(value, str):
            raise ValueError(f"must be a string, not {value!r}")
        check(value)
    except ValueError as error:
        raise ValueError(f"{name} {error}") from None


def check_range(name: str, value: Any, least: float, most: float, whole: bool = False) -> None:
    kinds = int | np.integer if whole else int | float | np.number
    if not (isinstance(value, kinds) and least <= value <= most):
        raise ValueError(f"{name} must be a {'whole ' * whole}number from {least} to {most}, not {value!r}")
