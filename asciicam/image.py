"""What is asked of a picture: its pixels, at the small sizes that they are needed in."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from asciicam.arrays import Array, Size

SAMPLES_ACROSS = 2  # each patch whose colour is wanted
LARGEST_SPRITE = 64  # pixels a side; so small a picture is pixel art, whose edges should stay sharp


class Planes(NamedTuple):
    """A picture scaled for one grid: upright, full range, sRGB, uint8."""

    luma: Array  # (height, width), several pixels to a cell
    colours: Array | None  # RGB at one or two pixels to a cell, if asked for
    alpha: Array | None = None  # like luma; None for an opaque picture

    def map(self, change: Callable[[Array], Array]) -> Planes:
        return Planes(change(self.luma), *(None if plane is None else change(plane) for plane in self[1:]))


class Window(NamedTuple):
    """A part of a picture, in shares of its width and its height."""

    left: float
    top: float
    right: float
    bottom: float

    def within(self, outer: Window) -> Window:
        """Taken as a part of `outer`."""
        width = outer.right - outer.left
        height = outer.bottom - outer.top
        left, right = (outer.left + x * width for x in (self.left, self.right))
        top, bottom = (outer.top + y * height for y in (self.top, self.bottom))
        return Window(left, top, right, bottom)

    def flipped(self) -> Window:
        """From left to right."""
        return Window(1 - self.right, self.top, 1 - self.left, self.bottom)

    def transposed(self) -> Window:
        return Window(self.top, self.left, self.bottom, self.right)

    def corners(self, size: Size = (1, 1)) -> Array:
        """Its top left and its bottom right, in the pixels of a picture of that size."""
        corners: Array = np.reshape(self, (2, 2)) * size
        return corners

    def cut(self, pixels: Array) -> Array:
        """A view of at least one pixel."""
        height, width = pixels.shape[:2]
        return pixels[_between(self.top, self.bottom, height), _between(self.left, self.right, width)]


WHOLE = Window(0, 0, 1, 1)


def _between(start: float, stop: float, length: int) -> slice:
    # The count is rounded by itself, so that it stays the same while a window moves.
    count = max(1, round((stop - start) * length))
    first = min(round(start * length), length - count)
    return slice(first, first + count)


class Image(ABC):
    """A picture that is converted only when drawn, so that a dropped frame costs nothing."""

    @property
    @abstractmethod
    def size(self) -> Size:
        """The size at which it is shown: after rotation, in square pixels."""

    @property
    def resolution(self) -> Size:
        """The most pixels that it can give, which may be more than it is shown at."""
        return self.size

    @abstractmethod
    def planes(self, detail: Size, grid: Size | None, window: Window = WHOLE) -> Planes:
        """Of that window: luma stretched to `detail`, and colours averaged to `grid` if there is one."""

    def rgb(self, size: Size, window: Window = WHOLE) -> Array:
        """That window, stretched to that size."""
        colours = self.planes(size, size, window).colours
        assert colours is not None
        return colours


@dataclass(frozen=True)
class ArrayImage(Image):
    """An image over uint8 RGB or RGBA pixels."""

    pixels: Array
    shown: Size | None = None  # if that is not the size of the pixels

    @property
    def size(self) -> Size:
        return self.shown or (self.pixels.shape[1], self.pixels.shape[0])

    def planes(self, detail: Size, grid: Size | None, window: Window = WHOLE) -> Planes:
        pixels = window.cut(self.pixels)
        if max(self.pixels.shape[:2]) <= LARGEST_SPRITE and pixels.shape[1] < detail[0]:
            pixels = cv2.resize(pixels, detail, interpolation=cv2.INTER_NEAREST_EXACT)
        if pixels.shape[2] == 3:
            return _opaque_planes(pixels, detail, grid)
        if cv2.extractChannel(pixels, 3).min() == 255:
            return _opaque_planes(cv2.cvtColor(pixels, cv2.COLOR_RGBA2RGB), detail, grid)
        # Premultiplying keeps the colour of invisible pixels out of their neighbours.
        small = scale(cv2.cvtColor(pixels, cv2.COLOR_RGBA2mRGBA), detail)
        luma = cv2.cvtColor(cv2.cvtColor(small, cv2.COLOR_mRGBA2RGBA), cv2.COLOR_RGBA2GRAY)
        colours = cv2.cvtColor(scale(small, grid), cv2.COLOR_mRGBA2RGBA)[..., :3].copy() if grid else None
        return Planes(luma, colours, small[..., 3].copy())

    def rgb(self, size: Size, window: Window = WHOLE) -> Array:
        return scale(window.cut(self.pixels), size) if self.pixels.shape[2] == 3 else super().rgb(size, window)


def _opaque_planes(pixels: Array, detail: Size, grid: Size | None) -> Planes:
    small = _halved_towards(pixels, detail)
    luma = scale(cv2.cvtColor(small, cv2.COLOR_RGB2GRAY), detail)
    if not grid:
        return Planes(luma, None)
    # A mean colour needs far fewer samples than a shape does.
    width, height = grid
    tallness = detail[1] / height / (detail[0] / width)  # of a colour's patch: 1 or 2
    samples = SAMPLES_ACROSS * width, SAMPLES_ACROSS * max(1, round(tallness)) * height
    return Planes(luma, scale(cv2.resize(small, samples), grid))


def scale(pixels: Array, size: Size) -> Array:
    """Resize without aliasing, several times faster than INTER_AREA at a ratio that is not whole."""
    small = _halved_towards(pixels, size)
    return small if small is not pixels and small.shape[1::-1] == size else cv2.resize(small, size)


def shrink(plane: Array, factor: int) -> Array:
    return scale(plane, (max(1, plane.shape[1] // factor), max(1, plane.shape[0] // factor)))


def _halved_towards(pixels: Array, size: Size) -> Array:
    height, width = pixels.shape[:2]
    while width >= 2 * size[0] or height >= 2 * size[1]:
        width = width // 2 if width >= 2 * size[0] else width
        height = height // 2 if height >= 2 * size[1] else height
        if pixels.shape[:2] == (2 * height, width) and pixels.dtype == np.uint8:
            pixels = cv2.addWeighted(pixels[::2], 0.5, pixels[1::2], 0.5, 0.25)  # the same, in a quarter of the time
        else:
            pixels = cv2.resize(pixels, (width, height))
    return pixels
