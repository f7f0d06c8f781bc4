"""Text frames as pixels, the way a terminal shows them."""

import io

import cv2
import numpy as np
from PIL import Image

from asciicam.arrays import Array, Size
from asciicam.outputs.base import THEMES, Writer
from asciicam.outputs.typeface import atlas
from asciicam.render.ansi import SPACE
from asciicam.render.frame import TextFrame

CELL_WIDTH = 10  # pixels
LONGEST_SIDE = 4096  # what hardware video decoders accept
LONGEST_PNG_SIDE = 8192
ROUNDS_DOWN = 0.5  # of a pixel: a cell may be this much taller than its room, and still fit once rounded
COMPRESSION_LEVEL = 3  # zlib's, which favours speed


def cell_size(frame: TextFrame, bounds: Size = (LONGEST_SIDE, LONGEST_SIDE), widest: int = CELL_WIDTH) -> Size:
    """The largest cell with which the frame stays within `bounds`."""
    cols, rows = frame.size
    tallest = bounds[1] // rows + ROUNDS_DOWN
    width = max(1, int(min(widest, bounds[0] / cols, tallest / frame.cell_aspect)))
    return width, max(1, min(round(width * frame.cell_aspect), bounds[1] // rows))


def inks(frame: TextFrame) -> Array:
    """Each cell's RGB."""
    colours = frame.shown_colours()
    return np.full((*frame.glyphs.shape, 3), THEMES[frame.background].ink, np.uint8) if colours is None else colours


def coverage(frame: TextFrame, cell: Size) -> Array:
    """How much ink each pixel has, from 0 to 255."""
    # One item is a whole row of a glyph, so numpy copies runs of pixels.
    glyph_rows = atlas(cell).view(f"V{cell[0]}")[..., 0].take(frame.glyphs - SPACE, axis=0)
    return glyph_rows.transpose(0, 2, 1).copy().view(np.uint8).reshape(frame.size[1] * cell[1], -1)


def enlarged(cells: Array, cell: Size) -> Array:
    return cells.repeat(cell[0], axis=1).repeat(cell[1], axis=0)


def rasterise(frame: TextFrame, cell: Size) -> Array:
    """RGB pixels."""
    on_paper = frame.background == "light"
    colours = enlarged(255 - inks(frame) if on_paper else inks(frame), cell)
    pixels = cv2.multiply(colours, cv2.cvtColor(coverage(frame, cell), cv2.COLOR_GRAY2RGB), scale=1 / 255)
    return 255 - pixels if on_paper else pixels


def letterboxed(plane: Array, size: Size) -> Array:
    """In the middle of zeros of exactly that size."""
    width, height = size
    if plane.shape == (height, width):
        return plane
    plane = plane[:height, :width]
    spare_height = height - plane.shape[0]
    spare_width = width - plane.shape[1]
    top = spare_height // 2
    left = spare_width // 2
    return np.pad(plane, ((top, spare_height - top), (left, spare_width - left)))


class PngWriter(Writer):
    """Holds one frame."""

    def _write_frame(self, frame: TextFrame, time: float) -> None:
        cell = cell_size(frame, (LONGEST_PNG_SIDE, LONGEST_PNG_SIDE))
        encoded = io.BytesIO()
        Image.fromarray(rasterise(frame, cell)).save(encoded, "PNG", compress_level=COMPRESSION_LEVEL)
        self.destination.append(encoded.getvalue())
