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
from asciicam.image import WHOLE, ArrayImage, Image, Planes, Window, scale
from asciicam.sources import colours, yuv
from asciicam.sources.source import surplus

PLANAR_YUV = re.compile(r"yuv(?:(?P<full>j)|a)?4\d\dp(?:(?P<bits>\d+)le)?")
REAL_VALUED = re.compile(r"f(16|32)")
LUMA_SHARES = {1: yuv.BT709, 7: yuv.SMPTE240, 9: yuv.BT2020, 10: yuv.BT2020}  # by FFmpeg's number for the colour space
LIMITED_LUMA_GAIN = 255 / yuv.LUMA_RANGE
MANY_SAMPLES = 2  # of chroma across a cell; with these, half of one is too little to see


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
    grey: bool = False  # for colours that we cannot convert

    @property
    def size(self) -> Size:
        width = max(1, round(self.frame.width * self.pixel_aspect))
        return self.orientation.stored((width, self.frame.height))

    def planes(self, detail: Size, grid: Size | None, window: Window = WHOLE) -> Planes:
        frame = self.frame
        stored = self.orientation.stored
        window = self.orientation.stored_window(_on_pixels(window, stored((frame.width, frame.height))))
        planes = _scaled_planes(frame, stored(detail), grid and stored(grid), window)
        if self.grey and grid:
            planes = planes._replace(colours=cv2.cvtColor(scale(planes.luma, stored(grid)), cv2.COLOR_GRAY2RGB))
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
        luma = cv2.addWeighted(luma, LIMITED_LUMA_GAIN, luma, 0, -yuv.BLACK * LIMITED_LUMA_GAIN)
    rgb = None
    if grid:
        chroma = (_scaled_chroma(plane, y, layout, window, grid) for plane in (u, v))
        merged = cv2.merge([scale(luma, grid), *chroma])
        rgb = cv2.transform(merged, _yuv_to_rgb(frame.colorspace, full_range))
    return Planes(luma, rgb, _scaled(alpha[0], layout, window, detail) if alpha else None)


def _on_pixels(window: Window, size: Size) -> Window:
    """What it would cut from a picture of that size, so that no turn or flip rounds it otherwise."""
    if window == WHOLE:
        return window
    width, height = size
    columns = window.cut(np.arange(width)[None])[0]
    rows = window.cut(np.arange(height)[:, None])[:, 0]
    return Window(columns[0] / width, rows[0] / height, (columns[-1] + 1) / width, (rows[-1] + 1) / height)


def _scaled(plane: VideoPlane, layout: _Layout, window: Window, size: Size) -> Array:
    return _eight_bits(scale(window.cut(_levels(plane, layout)), size), layout)


def _scaled_chroma(plane: VideoPlane, luma: VideoPlane, layout: _Layout, window: Window, size: Size) -> Array:
    """A window may begin in the middle of a sample. That shows once a cell has only a few."""
    if window == WHOLE or surplus((plane.width, plane.height), size, window) >= MANY_SAMPLES:
        return _scaled(plane, layout, window, size)
    step_x, shift_x = _sampling(window.left, window.right, luma.width, plane.width, size[0] * MANY_SAMPLES)
    step_y, shift_y = _sampling(window.top, window.bottom, luma.height, plane.height, size[1] * MANY_SAMPLES)
    sampled = cv2.warpAffine(
        _levels(plane, layout),
        np.array([(step_x, 0, shift_x), (0, step_y, shift_y)]),
        (size[0] * MANY_SAMPLES, size[1] * MANY_SAMPLES),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    return _eight_bits(scale(sampled, size), layout)


def _sampling(start: float, stop: float, pixels: int, samples: int, count: int) -> tuple[float, float]:
    """Along one side: the step between `count` even points in the window, and the first of them, in chroma samples."""
    length = pixels / round(pixels / samples)  # of an odd side, the last sample is only partly in the picture
    step = (stop - start) * length / count
    return step, start * length + step / 2 - 0.5


def _levels(plane: VideoPlane, layout: _Layout) -> Array:
    levels = np.frombuffer(memoryview(plane), "<u2" if layout.extra_bits else np.uint8)
    return levels.reshape(plane.height, -1)[:, : plane.width]


def _eight_bits(small: Array, layout: _Layout) -> Array:
    return cv2.convertScaleAbs(small, alpha=2**-layout.extra_bits) if layout.extra_bits else small


@cache
def _yuv_layout(pixel_format: str) -> _Layout | None:
    """None unless its planes can be read as they are."""
    match = PLANAR_YUV.fullmatch(pixel_format)
    return _Layout(int(match["bits"] or 8) - 8, bool(match["full"])) if match else None


@cache
def _yuv_to_rgb(colourspace: int, full_range: bool) -> Array:
    return yuv.to_rgb(LUMA_SHARES.get(colourspace, yuv.BT601), full_range)
