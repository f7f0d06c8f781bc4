"""A decoded video frame as an upright sRGB image, scaled before anything else is done to it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np
from av import VideoFrame
from av.video.plane import VideoPlane
from av.video.reformatter import ColorRange, ColorTrc

from asciicam.arrays import Array, Size
from asciicam.render.image import ArrayImage, Image, Planes, scale

PLANAR_YUV = re.compile(r"yuv(?:(?P<full>j)|a)?4\d\dp(?:(?P<bits>\d+)le)?")
HDR = (ColorTrc.SMPTE2084, ColorTrc.ARIB_STD_B67)
# The shares of red and blue in luma, by FFmpeg's number for the colour space.
BT601 = (0.299, 0.114)
LUMA_SHARES = {1: (0.2126, 0.0722), 7: (0.212, 0.087), 9: (0.2627, 0.0593), 10: (0.2627, 0.0593)}
BT2020_TO_SRGB = np.array([(1.660, -0.588, -0.073), (-0.125, 1.133, -0.008), (-0.018, -0.101, 1.119)])
PAPER_WHITE = 203  # nits


class Orientation(NamedTuple):
    """What brings a frame upright, in this order."""

    transpose: bool = False
    flip_x: bool = False
    flip_y: bool = False

    @classmethod
    def of(cls, frame: VideoFrame) -> "Orientation":
        """`frame.rotation` would hide mirroring."""
        matrix = frame.side_data.get("DISPLAYMATRIX")
        if matrix is None:
            return cls()
        a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist()
        return cls(True, c < 0, b < 0) if abs(b) > abs(a) else cls(False, a < 0, d < 0)

    def stored(self, size: Size) -> Size:
        return size[::-1] if self.transpose else size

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
        return self.orientation.stored((max(1, round(self.frame.width * self.pixel_aspect)), self.frame.height))

    def planes(self, detail: Size, grid: Size | None) -> Planes:
        detail, grid = self.orientation.stored(detail), grid and self.orientation.stored(grid)
        layout, stored = _yuv_layout(self.frame.format.name), self.frame.planes
        if layout and stored[0].line_size > 0:
            planes = self._from_yuv(stored, layout, detail, grid)
        else:
            planes = ArrayImage(self.frame.to_ndarray(format="rgba")).planes(detail, grid)
        if self.frame.color_trc in HDR:
            planes = _tone_mapped(planes, self.frame.color_trc)
        return planes.map(self.orientation.apply)

    def _from_yuv(self, stored: Sequence[VideoPlane], layout: _Layout, detail: Size, grid: Size | None) -> Planes:
        def scaled(index: int, size: Size) -> Array:
            plane = stored[index]
            levels = np.frombuffer(memoryview(plane), "<u2" if layout.extra_bits else np.uint8)
            small = scale(levels.reshape(plane.height, -1)[:, : plane.width], size)
            return cv2.convertScaleAbs(small, alpha=0.5**layout.extra_bits) if layout.extra_bits else small

        full = layout.full_range or self.frame.color_range == ColorRange.JPEG
        luma = scaled(0, detail)
        luma = luma if full else cv2.addWeighted(luma, 255 / 219, luma, 0, -16 * 255 / 219)
        colours = None
        if grid:
            yuv = cv2.merge([scale(luma, grid), scaled(1, grid), scaled(2, grid)])
            colours = cv2.transform(yuv, _yuv_to_rgb(self.frame.colorspace, full))
        return Planes(luma, colours, scaled(3, detail) if len(stored) > 3 else None)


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
    chroma = np.array([(0, 1 - red), (-blue * (1 - blue) / green, -red * (1 - red) / green), (1 - blue, 0)])
    chroma *= 2 if full_range else 2 * 255 / 224
    return np.column_stack([np.ones(3), chroma, -128 * chroma.sum(axis=1)])


def _tone_mapped(planes: Planes, transfer: int) -> Planes:
    light = _linear_light(transfer)
    luma = cv2.LUT(planes.luma, _displayed(light[:, None])[:, 0])
    if planes.colours is None:
        return planes._replace(luma=luma)
    return Planes(luma, _displayed(cv2.transform(light[planes.colours], BT2020_TO_SRGB)), planes.alpha)


@cache
def _linear_light(transfer: int) -> Array:
    """What each level stands for under BT.2100, where 1 is paper white."""
    signal = np.arange(256, dtype=np.float32) / 255
    if transfer == ColorTrc.SMPTE2084:
        root = signal ** (1 / 78.84375)
        nits = 10_000 * (np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** (1 / 0.1593018)
    else:
        scene = np.where(signal <= 0.5, signal**2 / 3, (np.exp((signal - 0.5599107) / 0.1788328) + 0.2846689) / 12)
        nits = 1000 * scene**1.2
    light: Array = nits / PAPER_WHITE
    return light


def _displayed(light: Array) -> Array:
    """Roll the highlights off by their brightest channel, which keeps their hue."""
    light = np.maximum(light, 0)
    levels: Array = (255 * (light / (0.6 + light.max(axis=-1, keepdims=True))) ** (1 / 2.2)).astype(np.uint8)
    return levels
