"""GIF, written frame by frame: each holds only the cells that changed, with a palette of its own."""

import numpy as np
from PIL import GifImagePlugin, Image

from asciicam.outputs import raster
from asciicam.outputs.base import THEMES, Writer
from asciicam.render.frame import TextFrame

CELL_WIDTH = 8  # pixels; narrower than in other formats, since a GIF compresses badly

# The palette's 256 entries: every ink in every shade, and one that lets the frame before show through.
INKS = 63
SHADES = 4  # strengths of an ink, for smooth glyphs; the first is the paper
UNCHANGED = 255
PALETTE_BYTES = 3 * 256

# A GIF counts time in hundredths of a second.
TICKS_PER_SECOND = 100
SHORTEST_DELAY = 2  # browsers slow anything shorter down
LONGEST_DELAY = 65535

TRAILER = b";"


class GifWriter(Writer):
    """A frame is written when the next arrives, since its delay comes first in the file.

    The first frame sets the size. Later ones of another size are fitted into it.
    """

    _waiting: TextFrame
    _shown: TextFrame | None = None
    _ticks_written = 0

    def _write_frame(self, frame: TextFrame, time: float) -> None:
        if not self.frames:
            cols, rows = frame.size
            cell_width, cell_height = raster.cell_size(frame, widest=CELL_WIDTH)
            self._size = (cols * cell_width, rows * cell_height)
        elif self._ticks_until(time) >= SHORTEST_DELAY:
            self._write_waiting(until=time)
        self._waiting = frame

    def _finish(self) -> None:
        self._write_waiting(until=self.end)

    def _ticks_until(self, time: float) -> int:
        return round(TICKS_PER_SECOND * time) - self._ticks_written

    def _write_waiting(self, until: float) -> None:
        picture = self._changes(self._waiting)
        header: list[bytes] = []
        if self._shown is None:
            header, _ = GifImagePlugin.getheader(picture.copy(), info={"loop": 0, "optimize": False})
        delay = min(max(self._ticks_until(until), SHORTEST_DELAY), LONGEST_DELAY)
        milliseconds = delay * 1000 // TICKS_PER_SECOND
        transparency = {"transparency": UNCHANGED} if self._shown else {}
        blocks = GifImagePlugin.getdata(
            picture, (0, 0), duration=milliseconds, disposal=1, include_color_table=True, **transparency
        )
        self.destination.append(b"".join(header + blocks), TRAILER)
        self._shown = self._waiting
        self._ticks_written += delay
        if delay == LONGEST_DELAY:
            self._write_waiting(until)

    def _changes(self, frame: TextFrame) -> Image.Image:
        """A paletted picture of the cells that differ from those on show."""
        known = self._shown if self._shown and self._shown.size == frame.size else None
        changed = frame.differs_from(known) if known else np.ones(frame.glyphs.shape, bool)
        changed[0, 0] = True  # a frame cannot be empty
        reduced = Image.fromarray(raster.inks(frame)[changed][None]).quantize(INKS, Image.Quantize.FASTOCTREE)
        paper = np.array(THEMES[frame.background].paper)
        colours = np.reshape(reduced.getpalette() or [], (-1, 1, 3))[:INKS]
        palette = paper + (colours - paper) * np.linspace(0, 1, SHADES)[:, None]

        cell = raster.cell_size(frame, self._size, CELL_WIDTH)
        first_shade = np.full(changed.shape, UNCHANGED, np.uint8)
        first_shade[changed] = np.asarray(reduced)[0] * SHADES
        shade = raster.coverage(frame, cell) // (256 // SHADES)
        # Bare paper takes one index whatever the ink, which compresses far better.
        indices = raster.enlarged(first_shade, cell) * (shade > 0) + shade
        indices |= raster.enlarged(~changed * np.uint8(UNCHANGED), cell)
        picture = Image.fromarray(raster.letterboxed(indices, self._size))
        picture.putpalette(palette.astype(np.uint8).tobytes().ljust(PALETTE_BYTES, b"\0"))
        return picture
