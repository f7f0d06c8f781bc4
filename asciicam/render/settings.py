"""How pictures are to be drawn."""

import os
from dataclasses import dataclass
from typing import Any, get_args

import numpy as np

from asciicam import options
from asciicam.arrays import Size
from asciicam.options import Background, Depth, Device, Style


@dataclass(frozen=True)
class Settings:
    """Raises ValueError for a value that is out of range."""

    cols: int = options.DEFAULT_COLS
    style: Style = options.DEFAULT_STYLE
    color: Depth = "truecolor"
    background: Background = "dark"
    charset: str = options.PRINTABLE
    cell_aspect: float = 2.0
    detail: int = 0
    mirror: bool = False
    spaced: bool = False
    model: str | os.PathLike[str] = "compact"
    device: Device = "auto"

    def __post_init__(self) -> None:
        _check_choice("style", self.style, Style)
        _check_choice("color", self.color, Depth)
        _check_choice("background", self.background, Background)
        _check_choice("device", self.device, Device)
        _check_range("cols", self.cols, 1, options.MAX_COLS, whole=True)
        _check_range("detail", self.detail, -options.MAX_DETAIL, options.MAX_DETAIL, whole=True)
        _check_range("cell_aspect", self.cell_aspect, options.MIN_CELL_ASPECT, options.MAX_CELL_ASPECT)
        options.check_charset(self.charset)

    @property
    def on_paper(self) -> bool:
        """Whether the ink is dark, on a light background."""
        return self.background == "light"

    def rows(self, size: Size) -> int:
        """The height of the text for a picture of that width and height."""
        return max(1, round(self.cols * size[1] / size[0] / self.cell_aspect))


def _check_choice(name: str, value: Any, choices: Any) -> None:
    if value not in get_args(choices):
        raise ValueError(f"{name} must be one of {', '.join(get_args(choices))}, not {value!r}")


def _check_range(name: str, value: Any, least: float, most: float, whole: bool = False) -> None:
    kinds = int | np.integer if whole else int | float | np.number
    if not (isinstance(value, kinds) and least <= value <= most):
        raise ValueError(f"{name} must be a {'whole ' * whole}number from {least} to {most}, not {value!r}")
