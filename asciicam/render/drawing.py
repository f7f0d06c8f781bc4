"""The pipeline for one grid: prepare, slice, classify, and keep what has not changed."""

from collections.abc import Callable

import cv2
import numpy as np

from asciicam.arrays import Array, Size
from asciicam.render import ink
from asciicam.render.exposure import Exposure
from asciicam.render.image import scale
from asciicam.render.network import Network
from asciicam.render.prepare import PREPARE
from asciicam.render.steady import Steady, copy_cells

TOLERANCE = 12  # levels by which a prepared pixel may move before a calm picture is drawn again there
CALM = 0.2  # with a larger share of the picture new, finding the unchanged cells costs more than it saves
INVISIBLE = 8  # a tone below this is left blank

# Once glibc has freed a block this large, it keeps freed memory for reuse. Until then it hands each
# frame's arrays back to the system, and faulting them in again costs a sixth of the frame's time.
np.empty(30 << 20, np.uint8)


class Drawing:
    """The text for a run of frames of one size. Luma is the amount of ink: inverted, on paper."""

    def __init__(self, network: Network, grid: Size, charset: str, detail: int, on_paper: bool) -> None:
        self.grid, self._network, self._detail, self._on_paper = grid, network, detail, on_paper
        self._metadata = network.metadata
        self._codes = np.frombuffer(self._metadata.characters.encode(), np.uint8)
        self._allowed = np.array([char in charset + " " for char in self._metadata.characters], np.float32)
        self._tones = np.maximum(np.array(self._metadata.tones, np.float32), 1e-3)
        self._exposure = Exposure()
        self._steady: Steady | None = None
        self._chosen = np.zeros(grid[::-1], np.intp)
        # The prepared picture that the glyphs were chosen for. An empty one gives blanks.
        self.seen = np.zeros(self._metadata.geometry.pixels(grid)[::-1], np.uint8)
        self._result: tuple[Array, Array | None] | None = None

    def draw(self, luma: Array, colours: Array | None, progress: Callable[[float], None]) -> tuple[Array, Array | None]:
        """ASCII codes and their colours."""
        if self._steady is None:
            self._steady = Steady(luma, colours, self.grid)
        elif not self._steady.update(luma, colours) and self._exposure.settled and self._result:
            return self._result
        self._result = None  # in case `progress` raises
        self._exposure.pace(self._steady.upheaval)
        prepared = PREPARE[self._metadata.style](self._steady.luma, self._exposure, self._detail)
        self._choose(prepared, self._steady.upheaval < CALM, progress)
        self._result = self._colour_in(self._steady.colours)
        return self._result

    def _choose(self, prepared: Array, calm: bool, progress: Callable[[float], None]) -> None:
        geometry = self._metadata.geometry
        changed = np.ones(self._chosen.shape, bool)
        if calm:
            changed = geometry.touched((cv2.absdiff(prepared, self.seen) > TOLERANCE).view(np.uint8))
        # A fifth of the tiles that a line touches have it only on their rim, where it is a neighbour's to draw.
        asked = changed & geometry.without_rim.touched(prepared)
        tiles = geometry.slice(prepared, asked)
        answers = self._network.classify(tiles, self._allowed, asked.size, progress) if len(tiles) else 0
        self._chosen[changed] = 0
        self._chosen[asked] = answers
        self.seen = copy_cells(prepared, self.seen, changed) if calm else prepared

    def _colour_in(self, colours: Array | None) -> tuple[Array, Array | None]:
        if colours is None:
            return self._codes.take(self._chosen), None
        if not len(self._tones):
            return self._codes.take(self._chosen), ink.legible(colours, self._on_paper)
        wanted = scale(self.seen, self.grid)
        inks = ink.toned(colours, wanted, self._tones.take(self._chosen), self._on_paper)
        return self._codes.take(self._chosen * (wanted >= INVISIBLE)), inks
