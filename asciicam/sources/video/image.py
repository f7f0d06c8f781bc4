"""A decoded video frame as an upright sRGB image, scaled before anything else is done to it."""

import re
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np
from av import VideoFrame
from av.video.plane import VideoPlane
from av.video.reformatter import ColorRange

from asciicam.arrays import Array, Size
from asciicam.render.image import WHOLE, ArrayImage, Image, Planes, Window, scale
from asciicam.sources import colours

PLANAR_YUV = re.compile(r"yuv(?:(?P<full>j)|a)?4\d\dp(?:(?P<bits>\d+)le)?")
REAL_VALUED = re.compile(r"f(16|32)")
# The shares of red and blue in luma.
BT601 = (0.299, 0.114)
BT709 = (0.2126, 0.0722)
SMPTE240 = (0.212, 0.087)
BT2020 = (0.2627, 0.0593)
LUMA_SHARES = {1: BT709, 7: SMPTE240, 9: BT2020, 10: BT2020}  # by FFmpeg's number for the colour space
# Levels in the limited range, and the level of no colour in either.
LIMITED_BLACK = 16
LIMITED_LUMA_GAIN = 255 / 219
LIMITED_CHROMA_GAIN = 255 / 224
NEUTRAL_CHROMA = 128


class Orientation(NamedTuple):
    """What brings a frame upright, in this order."""

    transpose: bool = False
    flip_x: bool = False
    flip_y: bool = False

    def stored(self, size: Size) -> Size:
        return size[::-1] if self.transpose else size

    def stored_window(self, window: Window) -> Window:
        window = window.transposed().flipped().transposed() if self.flip_y else window
        window = window.flipped() if self.flip_x else window
        return window.transposed() if self.transpose else window

    def apply(self, plane: Array) -> Array:
        plane = cv2.transpose(plane) if self.transpose else plane
        plane = cv2.flip(plane, 1) if self.flip_x else plane
        return cv2.flip(plane, 0) if self.flip_y else plane


class _Layout(NamedTuple):
    extra_bits: int  # beyond eight
    full_range: bool


@dataclass(frozen=True)
class VideoImage(Image):
    frame: VideoFrame
    orientation: Orientation
    pixel_aspect: float

    @property
    def size(self) -> Size:
        width = max(1, round(self.frame.width * self.pixel_aspect))
        return self.orientation.stored((width, self.frame.height))

    def planes(self, detail: Size, grid: Size | None, window: Window = WHOLE) -> Planes:
        frame = self.frame
        stored = self.orientation.stored
        planes = _scaled_planes(frame, stored(detail), grid and stored(grid), self.orientation.stored_window(window))
        # Whole numbers are often called linear by mistake, as in every QOI that Pillow writes.
        if frame.color_trc == colours.LINEAR and REAL_VALUED.search(frame.format.name):
            planes = colours.from_linear(planes)
        if frame.color_trc in colours.HDR:
            planes = colours.tone_mapped(planes, frame.color_primaries, frame.color_trc)
        elif planes.colours is not None:
            planes = planes._replace(colours=colours.in_srgb(planes.colours, frame.color_primaries))
        return planes.map(self.orientation.apply)


def _scaled_planes(frame: VideoFrame, detail: Size, grid: Size | None, window: Window) -> Planes:
    """As they are stored: not yet upright, and in the frame's own colours."""
    layout = _yuv_layout(frame.format.name)
    stored = frame.planes
    if layout is None or stored[0].line_size <= 0:
        return ArrayImage(frame.to_ndarray(format="rgba")).planes(detail, grid, window)
    y, u, v, *alpha = stored
    full_range = layout.full_range or frame.color_range == ColorRange.JPEG
    luma = _scaled(y, layout, window, detail)
    if not full_range:
        luma = cv2.addWeighted(luma, LIMITED_LUMA_GAIN, luma, 0, -LIMITED_BLACK * LIMITED_LUMA_GAIN)
    rgb = None
    if grid:
        yuv = cv2.merge([scale(luma, grid), _scaled(u, layout, window, grid), _scaled(v, layout, window, grid)])
        rgb = cv2.transform(yuv, _yuv_to_rgb(frame.colorspace, full_range))
    return Planes(luma, rgb, _scaled(alpha[0], layout, window, detail) if alpha else None)


def _scaled(plane: VideoPlane, layout: _Layout, window: Window, size: Size) -> Array:
    """In eight bits."""
    levels = np.frombuffer(memoryview(plane), "<u2" if layout.extra_bits else np.uint8)
    small = scale(window.cut(levels.reshape(plane.height, -1)[:, : plane.width]), size)
    return cv2.convertScaleAbs(small, alpha=2**-layout.extra_bits) if layout.extra_bits else small


@cache
def _yuv_layout(pixel_format: str) -> _Layout | None:
    """None unless its planes can be read as they are."""
    match = PLANAR_YUV.fullmatch(pixel_format)
    return _Layout(int(match["bits"] or 8) - 8, bool(match["full"])) if match else None


@cache
def _yuv_to_rgb(colourspace: int, full_range: bool) -> Array:
    """For luma that already has the full range."""
    red, blue = LUMA_SHARES.get(colourspace, BT601)
    green = 1 - red - blue
    chroma = 2 * np.array([(0, 1 - red), (-blue * (1 - blue) / green, -red * (1 - red) / green), (1 - blue, 0)])
    if not full_range:
        chroma *= LIMITED_CHROMA_GAIN
    return np.column_stack([np.ones(3), chroma, -NEUTRAL_CHROMA * chroma.sum(axis=1)])
