"""GIF, written frame by frame: each holds only the cells that changed, with a palette of its own."""

import numpy as np
from PIL import GifImagePlugin, Image

from asciicam.outputs import raster
from asciicam.outputs.base import THEMES, Writer
from asciicam.outputs.screen import centred
from asciicam.render.frame import TextFrame

INKS, SHADES = 63, 4  # each ink at four strengths, for smooth glyphs; the first is the background
UNCHANGED = 255
SHORTEST_DELAY, LONGEST_DELAY = 2, 65535  # hundredths of a second; browsers slow anything shorter down


class GifWriter(Writer):
    """A frame is written when the next arrives, since its delay comes first in the file."""

    _waiting: TextFrame | None = None
    _shown: TextFrame | None = None
    _written = 0  # hundredths of a second

    def add_frame(self, frame: TextFrame, time: float) -> None:
        if self._waiting is None:
            self._size, self._cell = frame.size, raster.cell_size(frame, widest=8)
        elif round(100 * time) - self._written >= SHORTEST_DELAY:
            self._write(self._waiting, time)
        self._waiting = centred(frame, self._size)

    def finish(self, end: float) -> None:
        if self._waiting:
            self._write(self._waiting, end)
        self.file.write(b";")

    def _write(self, frame: TextFrame, until: float) -> None:
        changed = frame.differs_from(self._shown) if self._shown else np.ones(frame.glyphs.shape, bool)
        changed[0, 0] = True  # a frame cannot be empty
        reduced = Image.fromarray(raster.inks(frame)[changed][None]).quantize(INKS, Image.Quantize.FASTOCTREE)
        paper = np.array(THEMES[frame.background][0])
        colours = np.reshape(reduced.getpalette() or [], (-1, 1, 3))[:INKS]
        palette = paper + (colours - paper) * np.linspace(0, 1, SHADES)[:, None]

        first_shade = np.full(changed.shape, UNCHANGED, np.uint8)
        first_shade[changed] = np.asarray(reduced)[0] * SHADES
        shade = raster.coverage(frame, self._cell) // (256 // SHADES)
        # Bare paper takes one index whatever the ink, which compresses far better.
        indices = raster.enlarged(first_shade, self._cell) * (shade > 0) + shade
        picture = Image.fromarray(indices | raster.enlarged(~changed * np.uint8(UNCHANGED), self._cell))
        picture.putpalette(palette.astype(np.uint8).tobytes().ljust(768, b"\0"))

        if self._shown is None:
            self.file.writelines(GifImagePlugin.getheader(picture.copy(), info={"loop": 0, "optimize": False})[0])
        delay = min(max(round(100 * until) - self._written, SHORTEST_DELAY), LONGEST_DELAY)
        transparency = {"transparency": UNCHANGED} if self._shown else {}
        blocks = GifImagePlugin.getdata(
            picture, (0, 0), duration=10 * delay, disposal=1, include_color_table=True, **transparency
        )
        self.file.writelines(blocks)
        self._shown, self._written = frame, self._written + delay
