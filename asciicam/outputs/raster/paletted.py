"""A frame in 255 colours. Each cell has a few shades from its ground to its ink, and each pixel takes one of them."""

from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image

from asciicam.arrays import Array, Size
from asciicam.outputs.raster import raster
from asciicam.render.text.ansi import SPACE
from asciicam.render.text.frame import TextFrame

SHADES = 4
STRENGTHS = np.linspace(0, 1, SHADES, dtype=np.float32)[:, None]
# The palette begins with the paper and the caption's shades, which must be exact.
PAPER = 0
CAPTION = 1
FIXED_COLOURS = CAPTION + SHADES
COLOURS = 255
COLOUR_STEP = 3  # levels; median cut's time grows with the number of different colours


class Paletted(NamedTuple):
    frame: TextFrame
    shades: Array  # each cell's, as RGB: int16, (cells, SHADES, 3)
    indices: Array  # the same in the palette: (cells, SHADES)
    palette: bytes
    pixels: Array  # which of them each shows, counted through all cells; those after the last are the palette's first


def paletted(frame: TextFrame, size: Size, font: Path) -> Paletted:
    inks, grounds = (colours.reshape(-1, 1, 3).astype(np.float32) for colours in frame.cell_colours())
    contrast = (inks - grounds) * (frame.glyphs != SPACE).reshape(-1, 1, 1)
    shades = np.rint(grounds + contrast * STRENGTHS).astype(np.int16)
    indices, palette = _quantised(shades, frame.theme.paper)
    return Paletted(frame, shades, indices, palette, _pixels(frame, size, font))


def _quantised(shades: Array, paper: tuple[int, int, int]) -> tuple[Array, bytes]:
    palette = bytes(paper) + np.rint(STRENGTHS * (255, 255, 255)).astype(np.uint8).tobytes()
    indices = np.full(shades.shape[:2], PAPER, np.uint8)
    coloured = cv2.inRange(shades, paper, paper) == 0
    if coloured.any():
        rounded = (shades[coloured] + COLOUR_STEP // 2) // COLOUR_STEP * COLOUR_STEP
        reduced = Image.fromarray(rounded.astype(np.uint8)[None]).quantize(COLOURS - FIXED_COLOURS)
        indices[coloured] = np.asarray(reduced)[0] + FIXED_COLOURS
        palette += bytes(reduced.getpalette() or [])
    return indices, palette


def _pixels(frame: TextFrame, size: Size, font: Path) -> Array:
    area = raster.fitted(frame, size)
    coverage = raster.resized(raster.coverage(frame, raster.cell_for(frame, area), font), area)
    cols, rows = frame.size
    col = _cell_of_each(area[0], cols)
    row = _cell_of_each(area[1], rows)
    first_shades = np.add.outer(row * cols * SHADES, col * SHADES)
    beyond = frame.glyphs.size * SHADES
    pixels = raster.letterboxed(first_shades + _shade(coverage), size, beyond + PAPER)
    if caption := raster.caption_of(frame, size, font):
        pixels[caption.place()] = _shade(caption.ink) + np.int32(beyond + CAPTION)
    return pixels


def _cell_of_each(pixels: int, cells: int) -> Array:
    """Along one side."""
    return ((np.arange(pixels) + 0.5) * cells / pixels).astype(np.int32)


def _shade(coverage: Array) -> Array:
    return cv2.convertScaleAbs(coverage, alpha=(SHADES - 1) / 255)
