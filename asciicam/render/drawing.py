"""The state of a run of frames, and the steps that each goes through: hold still, prepare, slice, classify, colour."""

from typing import NamedTuple

import cv2
import numpy as np

from asciicam.arrays import Array, Size
from asciicam.inference.batches import Progress
from asciicam.render.exposure import Exposure
from asciicam.render.image import scale
from asciicam.render.steady import Steady, copy_cells
from asciicam.render.styles.base import Prepared, Style

TOLERANCE = 12  # levels by which a prepared pixel may move before a calm picture is drawn again there
CALM = 0.2  # with more motion than this, finding the unchanged cells costs more than it saves


class Cells(NamedTuple):
    glyphs: Array  # ASCII codes
    inks: Array | None


class Drawing:
    """The text for a run of frames of one size."""

    def __init__(self, style: Style, grid: Size) -> None:
        self.grid = grid
        self._style = style
        metadata = style.classifier.metadata
        self._geometry = metadata.geometry
        self._codes = np.frombuffer(metadata.characters.encode(), np.uint8)
        self._allowed = np.array([char in style.settings.charset + " " for char in metadata.characters], np.float32)
        self._exposure = Exposure()
        self._steady: Steady | None = None
        self._chosen = np.zeros(grid[::-1], np.intp)  # indices into the network's characters
        self.prepared: Prepared | None = None  # what they were chosen for
        self._cells: Cells | None = None

    def draw(self, luma: Array, colours: Array | None, progress: Progress) -> Cells:
        if self._steady is None:
            self._steady = Steady(luma, colours, self.grid)
        else:
            self._steady.update(luma, colours)
        held = self._steady
        if self._cells and self._exposure.settled and not held.changed.any():
            return self._cells
        finished_last = self._cells is not None
        self._cells = None  # in case `progress` raises

        self._exposure.pace(held.motion)
        prepared = self._style.prepare(held.luma, held.colours, self.grid, self._exposure)
        if self.prepared and finished_last and held.motion < CALM:
            self._redraw_changes(prepared, self.prepared, progress)
        else:
            self._choose(prepared.plane, np.ones(self._chosen.shape, bool), progress)
            self.prepared = prepared
        self._cells = self._coloured(held.colours)
        return self._cells

    def _redraw_changes(self, new: Prepared, old: Prepared, progress: Progress) -> None:
        changed = self._geometry.touched((cv2.absdiff(new.plane, old.plane) > TOLERANCE).view(np.uint8))
        self._choose(new.plane, changed, progress)
        copy_cells(new.plane, old.plane, changed)
        if new.levels is not None and old.levels is not None:
            copy_cells(new.levels, old.levels, changed)

    def _choose(self, plane: Array, cells: Array, progress: Progress) -> None:
        """Choose a glyph for each of those cells."""
        # A fifth of the tiles that a line touches have it only on their rim, where it is a neighbour's to draw.
        asked = cells & self._geometry.without_rim.touched(plane)
        tiles = self._geometry.slice(plane, asked)
        answers = self._style.classifier.classify(tiles, self._allowed, asked.size, progress) if len(tiles) else 0
        self._chosen[cells] = 0
        self._chosen[asked] = answers

    def _coloured(self, colours: Array | None) -> Cells:
        if colours is None or self.prepared is None or self._style.settings.color == "none":
            return Cells(self._codes.take(self._chosen), None)
        chosen, inks = self._style.colour(self._chosen, self.prepared.levels, scale(colours, self.grid))
        return Cells(self._codes.take(chosen), inks)
