"""GIF, written frame by frame: each holds only the cells that changed, with a palette of its own.

Busy footage is held to a number of bytes a frame, by leaving out ever more of what is least seen.
"""

import math

import numpy as np
from PIL import GifImagePlugin, Image

from asciicam.arrays import Array, Size
from asciicam.outputs.formats.animation import AnimationWriter
from asciicam.outputs.raster.paletted import FIXED_COLOURS, Paletted, paletted
from asciicam.render.text.ansi import SPACE
from asciicam.render.text.frame import TextFrame

UNCHANGED = 255  # the index that lets the frame before show through
PALETTE_BYTES = 3 * 256
TRAILER = b";"

# These three make ten seconds at 12 frames a second and 80 columns fit 10 MB.
PIXELS_PER_SQUARE_COLUMN = 37  # a little over 640 x 360 at 80 columns; a taller picture gets smaller cells
NARROWEST_CELL = 5
UPRIGHT_EXCESS = 1.2  # of a 9:16 picture in those cells, over the usual pixels
BYTES_PER_PIXEL = 0.325

# The debt is how far the file is over that, in frames' worth of bytes.
MAX_CREDIT = 24
MAX_DEBT = 6
LEAST_TOLERANCE = 2  # levels by which a cell's colours may be out of date
TOLERANCE_PER_DEBT = 7
# A glyph whose contrast is within so many tolerances is left out, or loses the shades that smooth its edges.
FAINT = 3
HARD_EDGED = 10
HARD_EDGES = [0, 0, 3, 3]  # the shade that stands in for each


class GifWriter(AnimationWriter[Paletted]):
    TICKS_PER_SECOND = 100
    SHORTEST_DELAY = 2
    LONGEST_DELAY = 2**16 - 1

    _debt = 0.0
    _layout: object = None  # while it stays, a cell covers the same pixels
    # What each cell shows.
    _glyphs: Array
    _shades: Array

    def prepare(self, frame: TextFrame) -> Paletted:
        return paletted(frame, self.size, self.font)

    def _begin(self, first: TextFrame) -> None:
        self._usual_pixels = PIXELS_PER_SQUARE_COLUMN * first.size[0] ** 2
        self._least_width = NARROWEST_CELL * first.size[0]
        super()._begin(first)
        # A phone's upright video gets no more than a film does. One that is taller still, or enlarged, must.
        pixels = math.prod(self.size) / (1 if self.options.height else UPRIGHT_EXCESS)
        self._allowance = BYTES_PER_PIXEL * max(pixels, self._usual_pixels) + PALETTE_BYTES

    def _allows(self, size: Size) -> bool:
        return math.prod(size) <= self._usual_pixels or size[0] <= self._least_width

    def _write_picture(self, picture: Paletted, delay: int) -> None:
        tolerance = LEAST_TOLERANCE + TOLERANCE_PER_DEBT * max(0, self._debt)
        image = Image.fromarray(self._changes(picture, tolerance))
        image.putpalette(picture.palette.ljust(PALETTE_BYTES, b"\0"))
        blocks: list[bytes] = []
        transparency = {"transparency": UNCHANGED}
        if not self._ticks_written:
            blocks, _ = GifImagePlugin.getheader(image.copy(), info={"loop": 0, "optimize": False})
            transparency = {}
        milliseconds = delay * 1000 // self.TICKS_PER_SECOND
        blocks += GifImagePlugin.getdata(
            image, (0, 0), duration=milliseconds, disposal=1, include_color_table=True, **transparency
        )
        data = b"".join(blocks)
        self.destination.append(data, TRAILER)
        self._debt = np.clip(self._debt + len(data) / self._allowance - 1, -MAX_CREDIT, MAX_DEBT)

    def _changes(self, picture: Paletted, tolerance: float) -> Array:
        """Each pixel's index in the palette. Its cell counts as shown from now on."""
        frame = picture.frame
        glyphs = frame.glyphs.flatten()
        shades = picture.shades.copy()
        indices = picture.indices.copy()
        contrast = _differences(shades[:, -1], shades[:, 0])
        hard = contrast <= HARD_EDGED * tolerance
        faint = contrast <= FAINT * tolerance
        glyphs[faint] = SPACE
        for cells in (shades, indices):
            cells[hard] = cells[hard][:, HARD_EDGES]
            cells[faint] = cells[faint, :1]

        layout = frame.size, frame.cell_aspect, frame.background, frame.caption
        fixed = np.arange(FIXED_COLOURS, dtype=np.uint8)
        if layout == self._layout:
            kept = (glyphs == self._glyphs) & (_differences(shades, self._shades) <= tolerance)
            shades[kept] = self._shades[kept]
            indices[kept] = UNCHANGED
            fixed[:] = UNCHANGED
        self._layout = layout
        self._glyphs = glyphs
        self._shades = shades
        table: Array = np.concatenate([indices, fixed], axis=None)
        return np.take(table, picture.pixels)


def _differences(colours: Array, others: Array) -> Array:
    """The greatest in each cell."""
    greatest: Array = abs(colours - others).reshape(len(colours), -1).max(axis=1)
    return greatest
