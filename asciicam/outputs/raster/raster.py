"""Text frames as pixels, the way a terminal shows them. Any thread may call any of this.

Colours are converted cell by cell, which is far less work than pixel by pixel. Each channel is then painted alike.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np

from asciicam.arrays import Array, Size
from asciicam.outputs.raster.fonts import BUNDLED_FONT, atlas
from asciicam.outputs.raster.lettering import CaptionBox, caption_box
from asciicam.render.text.frame import TextFrame
from asciicam.sources import yuv

LARGEST_CELL = (256, 512)  # beyond this, glyphs are enlarged
ROUNDING = 2  # pixels
BT709 = yuv.from_rgb(yuv.BT709)
BT601 = yuv.from_rgb(yuv.BT601)


def rgb(frame: TextFrame, size: Size, font: Path = BUNDLED_FONT) -> Array:
    """Exactly that many pixels, with the frame in the middle and as large as fits."""
    inks, grounds = frame.cell_colours()
    paper = frame.theme.paper
    pixels = cv2.merge(_planes(frame, inks, grounds, fitted(frame, size), size, paper, font))
    if caption := caption_of(frame, size, font):
        pixels[caption.place()] = caption.ink[..., None]
    return pixels


def rgba(frame: TextFrame, size: Size, font: Path = BUNDLED_FONT) -> Array:
    """Likewise, on nothing. Where there is no background, a glyph's edge has its ink's colour and fades in alpha."""
    inks, grounds = frame.cell_colours()
    solid = np.full(frame.glyphs.shape, 255, np.uint8)
    ground_alpha = np.zeros_like(solid) if frame.backgrounds is None else frame.backgrounds[..., 3]
    grounds = np.where(ground_alpha[..., None], grounds, inks)
    area = fitted(frame, size)
    drawn = _drawn_size(frame, area)
    pixels = cv2.merge(
        _planes(frame, np.dstack([inks, solid]), np.dstack([grounds, ground_alpha]), drawn, drawn, (0,) * 4, font)
    )
    if drawn != size:
        premultiplied = resized(cv2.cvtColor(pixels, cv2.COLOR_RGBA2mRGBA), area)
        pixels = letterboxed(cv2.cvtColor(premultiplied, cv2.COLOR_mRGBA2RGBA), size)
    if caption := caption_of(frame, size, font):
        pixels[caption.place()] = cv2.cvtColor(caption.ink, cv2.COLOR_GRAY2RGBA)
    return pixels


def yuv420p(frame: TextFrame, size: Size, font: Path = BUNDLED_FONT, matrix: Array = BT709) -> Array:
    """Likewise, as three planes end to end, in rows of the picture's width. Both sides must be even."""
    inks, grounds = (cv2.transform(colours, matrix) for colours in frame.cell_colours())
    paper = np.rint(matrix @ (*frame.theme.paper, 1)).astype(int).tolist()
    area = fitted(frame, size)
    half_area, half_size = _halved(area), _halved(size)
    [luma] = _planes(frame, inks[..., :1], grounds[..., :1], area, size, paper[:1], font)
    chroma = _planes(frame, inks[..., 1:], grounds[..., 1:], half_area, half_size, paper[1:], font)
    if caption := caption_of(frame, size, font):
        luma[caption.place()] = cv2.convertScaleAbs(caption.ink, alpha=yuv.LUMA_RANGE / 255, beta=yuv.BLACK)
        for plane in chroma:
            plane[caption.place(shrink=2)] = yuv.NEUTRAL
    return np.concatenate([luma, *chroma], axis=None).reshape(-1, size[0])


def rasterise(frame: TextFrame, cell: Size) -> Array:
    """RGB, with cells of that size."""
    cols, rows = frame.size
    return rgb(replace(frame, cell_aspect=cell[1] / cell[0]), (cols * cell[0], rows * cell[1]))


def coverage(frame: TextFrame, cell: Size, font: Path = BUNDLED_FONT) -> Array:
    """How much ink each pixel has, from 0 to 255."""
    characters, places = frame.alphabet()
    glyphs = atlas(cell, font, characters).take(places, axis=0)
    return glyphs.swapaxes(1, 2).reshape(frame.size[1] * cell[1], -1)


def caption_of(frame: TextFrame, size: Size, font: Path) -> CaptionBox | None:
    return caption_box(frame.caption, size, font) if frame.caption else None


def natural_size(frame: TextFrame, cell_width: int) -> Size:
    """With cells of whole pixels, which are the sharpest and the quickest."""
    cols, rows = frame.size
    return cols * cell_width, rows * max(1, round(cell_width * frame.cell_aspect))


def even(size: Size) -> Size:
    """As 4:2:0 needs it."""
    width, height = size
    return width + width % 2, height + height % 2


def fitted(frame: TextFrame, size: Size) -> Size:
    """The pixels that the frame takes of so many. A margin that comes only of rounding is filled."""
    cols, rows = frame.size
    natural = natural_size(frame, max(1, size[0] // cols))
    if size in (natural, even(natural)):
        return natural
    if abs(size[1] * frame.aspect - size[0]) <= ROUNDING:
        return size
    cell_width = min(size[0] / cols, size[1] / rows / frame.cell_aspect)
    width, height = math.ceil(cols * cell_width), math.ceil(rows * cell_width * frame.cell_aspect)
    spare_width, spare_height = size[0] - width, size[1] - height
    return (width if spare_width > ROUNDING else size[0]), (height if spare_height > ROUNDING else size[1])


def cell_for(frame: TextFrame, area: Size) -> Size:
    """The smallest whole cell with which the frame covers so many pixels."""
    cols, rows = frame.size
    return min(math.ceil(area[0] / cols), LARGEST_CELL[0]), min(math.ceil(area[1] / rows), LARGEST_CELL[1])


def enlarged(cells: Array, cell: Size) -> Array:
    return cells.repeat(cell[0], axis=1).repeat(cell[1], axis=0)


def resized(pixels: Array, size: Size) -> Array:
    height, width = pixels.shape[:2]
    if (width, height) == size:
        return pixels
    skips_pixels = width > 2 * size[0] or height > 2 * size[1]
    return cv2.resize(pixels, size, interpolation=cv2.INTER_AREA if skips_pixels else cv2.INTER_LINEAR)


def letterboxed(pixels: Array, size: Size, margin: int = 0) -> Array:
    """In the middle of exactly that many."""
    height, width = pixels.shape[:2]
    if (width, height) == size:
        return pixels
    left, top = (size[0] - width) // 2, (size[1] - height) // 2
    right, bottom = size[0] - width - left, size[1] - height - top
    return cv2.copyMakeBorder(pixels, top, bottom, left, right, cv2.BORDER_CONSTANT, value=(margin,))


def _planes(
    frame: TextFrame, inks: Array, grounds: Array, area: Size, size: Size, paper: Sequence[int], font: Path
) -> list[Array]:
    """One of that size for each channel, where the frame takes that area."""
    cell = cell_for(frame, area)
    cols, rows = frame.size
    characters, places = frame.alphabet()
    weights = _weights(cell, font, characters).take(places, axis=1).reshape(cell[1], rows, cols * cell[0])
    planes = (_painted(weights, inks[..., channel], grounds[..., channel]) for channel in range(len(paper)))
    return [letterboxed(resized(plane, area), size, margin) for plane, margin in zip(planes, paper, strict=True)]


def _painted(weights: Array, inks: Array, grounds: Array) -> Array:
    """Blends in 256ths. A negative contrast wraps round, and so does the sum, back into range."""
    cell_height, rows, width = weights.shape
    cell_width = width // inks.shape[1]
    grounds = grounds.astype(np.uint16)
    blend = weights * (inks - grounds).repeat(cell_width, axis=1)
    blend += (grounds * 256 + 128).repeat(cell_width, axis=1)
    plane = np.empty((rows, cell_height, width), np.uint8)
    np.right_shift(blend, 8, out=plane.swapaxes(0, 1), casting="unsafe")
    return plane.reshape(-1, width)


@lru_cache(maxsize=8)
def _weights(cell: Size, font: Path, characters: str) -> Array:
    """The atlas in 256ths, as (height, characters, width): one look-up then gives whole rows of pixels."""
    inks = atlas(cell, font, characters).swapaxes(0, 1)
    rows: Array = np.rint(inks * np.float32(256 / 255)).astype(np.uint16, order="C")
    return rows


def _drawn_size(frame: TextFrame, area: Size) -> Size:
    cell_width, cell_height = cell_for(frame, area)
    return frame.size[0] * cell_width, frame.size[1] * cell_height


def _halved(size: Size) -> Size:
    return math.ceil(size[0] / 2), math.ceil(size[1] / 2)
