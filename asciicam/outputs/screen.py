"""Bringing a terminal from one frame to the next by sending only the cells that differ."""

import numpy as np

from asciicam.arrays import Array, Size
from asciicam.render.text import ansi
from asciicam.render.text.frame import TextFrame

BLANK = TextFrame(np.full((1, 1), ansi.SPACE, np.uint8))


class Screen:
    """Remembers what the top left of a terminal shows."""

    def __init__(self) -> None:
        self._shown: TextFrame | None = None

    def forget(self) -> None:
        """Something else has drawn there, so the next update paints every cell."""
        self._shown = None

    def update(self, frame: TextFrame, covered: Array | None = None) -> str:
        """The escape codes that show `frame`, leaving alone the cells where `covered` is true."""
        known = self._shown if self._shown and self._shown.size == frame.size else None
        wanted = frame.differs_from(known) if known else np.ones(frame.glyphs.shape, bool)
        self._shown = frame
        return ansi.encode_cells(frame.glyphs, frame.paints, wanted if covered is None else wanted & ~covered)


def centred(frame: TextFrame, size: Size) -> TextFrame:
    """The frame in the middle of a blank one of that size, cropped if it is larger."""
    if frame.size == size:
        return frame
    cols = min(size[0], frame.size[0])
    rows = min(size[1], frame.size[1])

    def middle(cells: Array) -> Array:
        top = (cells.shape[0] - rows) // 2
        left = (cells.shape[1] - cols) // 2
        return cells[top : top + rows, left : left + cols]

    def placed(cells: Array) -> Array:
        blank = ansi.SPACE if cells is frame.glyphs else 0
        whole = np.full((size[1], size[0], *cells.shape[2:]), blank, cells.dtype)
        middle(whole)[:] = middle(cells)
        return whole

    return frame.map(placed)
