"""Text frames as the pictures that every H.264 decoder takes: BT.709, 4:2:0, and within level 5.1."""

import math

import cv2
import numpy as np

from asciicam.arrays import Array, Size
from asciicam.outputs import raster
from asciicam.outputs.base import THEMES
from asciicam.render.frame import TextFrame

BT709 = {"colorspace": "bt709", "color_primaries": "bt709", "color_trc": "bt709", "color_range": "tv"}
# BT.709's matrix at limited range, beside the values of black.
RGB_TO_YUV = np.c_[
    np.array([[46.559, 156.629, 15.812], [-25.664, -86.336, 112.0], [112.0, -101.730, -10.270]]) / 255, [16, 128, 128]
]

# Level 5.1, where Windows' decoder stops.
MACROBLOCK = 16  # pixels each way
MAX_MACROBLOCKS = 36_864
MAX_MACROBLOCKS_PER_SECOND = 983_040
MAX_BIT_RATE = {"maxrate": "240M", "bufsize": "240M"}
LEVEL_5_MACROBLOCKS_PER_SECOND = 589_824  # up to here even noise stays under that bit rate


def picture_size(frame: TextFrame, frame_rate: int) -> Size:
    """With the largest cell that the level allows at that rate."""
    cols, rows = frame.size
    allowed = min(MAX_MACROBLOCKS, MAX_MACROBLOCKS_PER_SECOND // frame_rate)
    for widest in range(raster.CELL_WIDTH, 0, -1):
        cell_width, cell_height = raster.cell_size(frame, widest=widest)
        width = _even(cols * cell_width)
        height = _even(rows * cell_height)
        if _macroblocks((width, height)) <= allowed:
            break
    return width, height


def encoder_options(size: Size, frame_rate: int) -> dict[str, str]:
    """Stating the bit rate's limit would raise the level of a small picture."""
    large = _macroblocks(size) * frame_rate > LEVEL_5_MACROBLOCKS_PER_SECOND
    return BT709 | MAX_BIT_RATE if large else BT709


def yuv420p(frame: TextFrame, size: Size) -> Array:
    """The three planes end to end, of exactly that size, with the frame in the middle.

    The matrix is applied to cells, which is far less work than applying it to pixels.
    """
    width, height = size
    cell = raster.cell_size(frame, size)
    coverage = raster.letterboxed(raster.coverage(frame, cell), size)
    half_size = (width // 2, height // 2)
    half_coverage = cv2.resize(coverage, half_size, interpolation=cv2.INTER_AREA)
    luma, *chroma = (
        raster.letterboxed(raster.enlarged(inks, cell), size) for inks in cv2.split(_yuv(raster.inks(frame)))
    )
    halved = [cv2.resize(inks, half_size, interpolation=cv2.INTER_AREA) for inks in chroma]
    paper = _yuv(np.array([[THEMES[frame.background].paper]], np.uint8)).ravel().tolist()
    planes = map(_blended, [luma, *halved], [coverage, half_coverage, half_coverage], paper)
    return np.concatenate(list(planes), axis=None).reshape(-1, width)


def _yuv(rgb: Array) -> Array:
    return cv2.transform(rgb, RGB_TO_YUV)


def _blended(inks: Array, coverage: Array, paper: int) -> Array:
    inked = cv2.multiply(inks, coverage, scale=1 / 255)
    return cv2.addWeighted(inked, 1, coverage, -paper / 255, paper)


def _macroblocks(size: Size) -> int:
    width, height = size
    return math.ceil(width / MACROBLOCK) * math.ceil(height / MACROBLOCK)


def _even(pixels: int) -> int:
    """Chroma has half the resolution."""
    return pixels + pixels % 2
