"""The library's interface."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, get_args

import cv2
import numpy as np

from asciicam import options
from asciicam.arrays import Array, Size
from asciicam.errors import AsciicamError
from asciicam.options import Background, Depth, Device, ModelStyle, Style
from asciicam.render.drawing import Drawing
from asciicam.render.frame import TextFrame
from asciicam.render.image import ArrayImage, Image, Planes, ScaledImage
from asciicam.render.network import Network, load

__all__ = ["Renderer", "TextFrame"]


@contextmanager
def _on_one_thread() -> Iterator[None]:
    """On pictures this small, OpenCV's threads double the CPU time and save none on the clock."""
    threads = cv2.getNumThreads()
    cv2.setNumThreads(1)
    try:
        yield
    finally:
        cv2.setNumThreads(threads)


@dataclass(eq=False)
class Renderer:
    """Turns pictures into text. Successive calls count as a video, and are kept steady.

    To change a setting, make another with `dataclasses.replace`, which is cheap and starts afresh.
    """

    cols: int = options.DEFAULT_COLS
    style: Style = "lines"
    color: Depth = "truecolor"
    background: Background = "dark"
    charset: str = options.PRINTABLE
    cell_aspect: float = 2.0
    detail: int = 0
    mirror: bool = False
    spaced: bool = False
    model: str | os.PathLike[str] = "compact"
    device: Device = "auto"
    _drawing: Drawing | None = field(default=None, init=False, repr=False)

    def __post_init__(self) -> None:
        for name, kind in (
            ("style", Style),
            ("color", Depth),
            ("background", Background),
            ("device", Device),
        ):
            if getattr(self, name) not in get_args(kind):
                raise ValueError(f"{name} must be one of {', '.join(get_args(kind))}, not {getattr(self, name)!r}")
        _check_range("cols", self.cols, 1, options.MAX_COLS, whole=True)
        _check_range("detail", self.detail, -options.MAX_DETAIL, options.MAX_DETAIL, whole=True)
        _check_range("cell_aspect", self.cell_aspect, options.MIN_CELL_ASPECT, options.MAX_CELL_ASPECT)
        options.check_charset(self.charset)

    @cached_property
    def network(self) -> Network:
        """Loaded on first use, and shared between renderers."""
        # Sixteen colours have too few levels to carry tone, so there the glyphs carry it alone.
        toned = self.style == "shaded" and self.color in ("truecolor", "256")
        style: ModelStyle = "shaded-colour" if toned else self.style
        return load(os.fspath(self.model), style, self.device)

    @property
    def seen(self) -> Array | None:
        """The prepared picture that the network last saw: the edges, or the tones."""
        return self._drawing.seen if self._drawing else None

    def rows(self, size: Size) -> int:
        """The height of the text for a picture of that width and height."""
        return max(1, round(self.cols * size[1] / size[0] / self.cell_aspect))

    def reset(self) -> None:
        """Forget the frames so far, as after a seek."""
        self._drawing = None

    def scaled(self, image: Image) -> Image:
        """The first step of `render`, which owes nothing to earlier frames, so another thread may take it."""
        return ScaledImage(image.size, self._planes(image, self._grid(image.size)))

    @_on_one_thread()
    def render(self, picture: Array | Image, progress: Callable[[float], None] = lambda _: None) -> TextFrame:
        """Draw uint8 RGB or RGBA pixels. `progress` hears the share done, and may raise to give up."""
        image = picture if isinstance(picture, Image) else _checked(picture)
        grid = self._grid(image.size)
        on_paper = self.background == "light"
        if self._drawing is None or self._drawing.grid != grid:
            self._drawing = Drawing(self.network, grid, self.charset, self.detail, on_paper)
        planes = self._planes(image, grid)
        if self.mirror:
            planes = planes.map(lambda plane: cv2.flip(plane, 1))
        glyphs, colours = self._drawing.draw(self._ink_amount(planes), planes.colours, progress)
        if self.spaced:
            glyphs = glyphs.repeat(2, axis=1)[:, : self.cols].copy()
            glyphs[:, 1::2] = ord(" ")
            colours = None if colours is None else colours.repeat(2, axis=1)[:, : self.cols].copy()
        return TextFrame(glyphs, colours, self.color, self.background, self.cell_aspect)

    def _planes(self, image: Image, grid: Size) -> Planes:
        return image.planes(self.network.metadata.geometry.pixels(grid), None if self.color == "none" else grid)

    def _grid(self, size: Size) -> Size:
        grid = (self.cols + 1) // 2 if self.spaced else self.cols, self.rows(size)
        width, height = self.network.metadata.geometry.pixels(grid)
        if grid[1] > options.MAX_ROWS or width * height > options.MAX_PREPARED_PIXELS:
            most = min(options.MAX_ROWS, options.MAX_PREPARED_PIXELS * grid[1] // (width * height))
            raise AsciicamError(
                f"a {size[0]} x {size[1]} picture at {self.cols} columns needs {grid[1]} rows,"
                f" and the limit is {most}; use fewer columns, or crop it"
            )
        return grid

    def _ink_amount(self, planes: Planes) -> Array:
        # Lines are the same lines on any background. Shading puts ink where the picture is unlike it.
        inverted = self.background == "light" and self.style == "shaded"
        luma = 255 - planes.luma if inverted else planes.luma
        if planes.alpha is None or planes.alpha.min() == 255:
            return luma
        # Nothing opaque is as empty as the transparent ground, so a black drawing shows on black.
        return cv2.multiply(cv2.convertScaleAbs(luma, alpha=0.75, beta=64), planes.alpha, scale=1 / 255)


def _check_range(name: str, value: Any, least: float, most: float, whole: bool = False) -> None:
    if not (isinstance(value, int | np.integer if whole else int | float | np.number) and least <= value <= most):
        raise ValueError(f"{name} must be a {'whole ' * whole}number from {least} to {most}, not {value!r}")


def _checked(picture: Any) -> ArrayImage:
    pixels = np.asarray(picture)
    if pixels.dtype != np.uint8 or pixels.ndim != 3 or pixels.shape[2] not in (3, 4) or not pixels.size:
        raise ValueError(f"a picture must be uint8 of shape (height, width, 3 or 4), not {pixels.dtype} {pixels.shape}")
    return ArrayImage(pixels)
