"""The state of a run of frames, and the steps that each goes through: hold still, prepare, slice, classify, colour."""

from typing import NamedTuple

import cv2
import numpy as np

from asciicam.arrays import Array, Size
from asciicam.inference.batches import Progress
from asciicam.render.bars import Bars, Box, blackened
from asciicam.render.exposure import Exposure
from asciicam.render.image import Planes, scale
from asciicam.render.steady import Steady, copy_cells
from asciicam.render.styles.base import Prepared, Style, View

DARKEST_OPAQUE = 64  # nothing opaque is as empty as a transparent ground, so that a black drawing shows on black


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
        self._bars = Bars()
        self._exposure = Exposure()
        self._steady: Steady | None = None
        self._chosen = np.zeros(grid[::-1], np.intp)  # indices into the network's characters
        self.prepared: Prepared | None = None  # what they were chosen for
        self._cells: Cells | None = None

    def draw(self, planes: Planes, progress: Progress) -> Cells:
        luma, between_bars = self._ink_amount(planes)
        if self._steady is None:
            self._steady = Steady(luma, planes.colours, self.grid)
        else:
            self._steady.update(luma, planes.colours)
        held = self._steady
        if self._cells and self._exposure.settled and not held.changed.any():
            return self._cells
        finished_last = self._cells is not None
        self._cells = None  # in case `progress` raises

        self._exposure.pace(held.motion)
        prepared = self._style.prepare(View(held.luma, held.colours, self.grid, between_bars), self._exposure)
        outdated = None
        if self.prepared and finished_last:
            outdated = self._style.outdated(prepared, self.prepared, held, self._exposure.moved)
        if self.prepared is None or outdated is None:
            self._choose(prepared.plane, np.ones(self._chosen.shape, bool), progress)
            self.prepared = prepared
        else:
            self._choose(prepared.plane, outdated, progress)
            for new, old in zip(prepared, self.prepared, strict=True):
                if new is not None and old is not None:
                    copy_cells(new, old, outdated)
        self._cells = self._coloured(held.colours)
        return self._cells

    def _ink_amount(self, planes: Planes) -> tuple[Array, Box | None]:
        """Luma with nothing in black bars or where it is transparent, and the box between any bars."""
        if planes.alpha is not None and planes.alpha.min() < 255:
            luma = 255 - planes.luma if self._style.inverts else planes.luma
            lifted = cv2.convertScaleAbs(luma, alpha=1 - DARKEST_OPAQUE / 256, beta=DARKEST_OPAQUE)
            return cv2.multiply(lifted, planes.alpha, scale=1 / 255), None
        box = self._bars.picture(planes.luma)
        if box is None:
            return 255 - planes.luma if self._style.inverts else planes.luma, None
        luma = blackened(planes.luma, box)
        if self._style.inverts:
            luma[box.inside] = 255 - luma[box.inside]
        return luma, box

    def _choose(self, plane: Array, cells: Array, progress: Progress) -> None:
        """Choose a glyph for each of those cells."""
        # A third of the tiles that a line touches have it only in their margin, where it is a neighbour's to draw.
        asked = cells & self._geometry.core.touched(plane)
        tiles = self._geometry.slice(plane, asked)
        answers = self._style.classifier.classify(tiles, self._allowed, asked.size, progress) if len(tiles) else 0
        self._chosen[cells] = 0
        self._chosen[asked] = answers

    def _coloured(self, colours: Array | None) -> Cells:
        if colours is None or self.prepared is None or self._style.settings.color == "none":
            return Cells(self._codes.take(self._chosen), None)
        chosen, inks = self._style.colour(self._chosen, self.prepared.levels, scale(colours, self.grid))
        return Cells(self._codes.take(chosen), inks)
