"""The state of a run of frames, and the steps that each goes through: hold still, prepare, choose, colour."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, Any

import cv2
import numpy as np

from asciicam.arrays import Array, Size
from asciicam.image import Planes, scale
from asciicam.inference.batches import Progress
from asciicam.render.memory import keep_freed_memory
from asciicam.render.styles.style import Choices, Held, Lighting, Prepared, Style
from asciicam.render.temporal.exposure import Exposure
from asciicam.render.temporal.letterbox import Box, Letterbox, blackened
from asciicam.render.temporal.steady import Steady, with_cells
from asciicam.render.text.cells import Cells

if TYPE_CHECKING:
    from asciicam.people.expression import Face

BESIDE = np.ones((1, 3), np.uint8)
DARKEST_OPAQUE = 64  # nothing opaque is as empty as a transparent ground, so that a black drawing shows on black


# `with turn(step):` begins once the frame before is through that step, or has skipped it and finished.
type Turn = Callable[[str], AbstractContextManager[object]]

alone: Turn = nullcontext  # for one frame at a time


class Drawing:
    """The text for a run of frames of one size.

    Each thing that it remembers is touched in one turn only, and no array is written to once it is shared.
    So the work between the turns may be done for several frames at once.
    """

    def __init__(self, style: Style, grid: Size, exposure: Exposure) -> None:
        keep_freed_memory()
        self.grid = grid
        self.exposure = exposure
        self._style = style
        self._letterbox = Letterbox()
        self._steady: Steady | None = None
        self.prepared: Prepared | None = None  # what the glyphs were chosen for
        self._choices: Choices | None = None
        self._cells: Cells | None = None
        self._features: object = []  # of the faces that those show

    def draw(self, planes: Planes, faces: Sequence["Face"], progress: Progress, turn: Turn) -> Cells:
        with turn("hold"):
            held = self._hold(planes, faces)
        cells = self._drawn(*held, progress, turn) if held else None
        with turn("settle"):
            if cells:
                self._cells = cells.settled(self._cells, self._style.unseen_in_ink) if self._cells else cells
            assert self._cells
            return self._cells

    def _hold(self, planes: Planes, faces: Sequence["Face"]) -> tuple[Held, Lighting, bool] | None:
        """The held picture, its lighting, and whether that has changed. None if all is as it was."""
        alpha = planes.alpha if planes.alpha is not None and planes.alpha.min() < 255 else None
        luma, between_bars = self._ink_amount(planes.luma, alpha)
        if self._steady is None:
            self._steady = Steady(luma, planes.colours, self.grid)
            self.exposure.pace(motion=0)
        else:
            self._steady.update(luma, planes.colours)
            self.exposure.pace(self._steady.motion)
        steady = self._steady
        features = [(face.points.tobytes(), face.expression) for face in faces]
        if self.exposure.settled and not steady.changed.any() and features == self._features:
            return None
        self._features = features
        opacity = None if alpha is None else scale(alpha, self.grid)
        held = Held(steady.luma, steady.colours, opacity, self.grid, between_bars, steady.changed, steady.motion, faces)
        return held, self._style.meter(held, self.exposure), self.exposure.moved

    def _ink_amount(self, luma: Array, alpha: Array | None) -> tuple[Array, Box | None]:
        """Luma with nothing in black bars or where it is transparent, and the box between any bars."""
        if alpha is not None:
            luma = 255 - luma if self._style.inverts else luma
            lifted = cv2.convertScaleAbs(luma, alpha=1 - DARKEST_OPAQUE / 256, beta=DARKEST_OPAQUE)
            return cv2.multiply(lifted, alpha, scale=1 / 255), None
        box = self._letterbox.picture(luma)
        if box is None:
            return 255 - luma if self._style.inverts else luma, None
        luma = blackened(luma, box)
        if self._style.inverts:
            luma[box.inside] = 255 - luma[box.inside]
        return luma, box

    def _drawn(self, held: Held, lighting: Lighting, relit: bool, progress: Progress, turn: Turn) -> Cells:
        style = self._style
        prepared = style.prepare(held, lighting)
        with turn("compare"):
            outdated = style.outdated(prepared, self.prepared, held, relit) if self.prepared else None
            self.prepared = _merged(prepared, self.prepared, outdated)
        choices = style.choose(prepared, np.ones(self.grid[::-1], bool) if outdated is None else outdated, progress)
        with turn("merge"):
            choices = self._choices = _merged(choices, self._choices, outdated)
        if held.faces:
            choices = style.with_features(choices, held, progress)
        cells = style.cells(choices, held)
        if style.settings.cutout and held.opacity is not None:
            # Whatever a style has kept or made up, it stays within a cell of the people.
            return cells.within(cv2.dilate(held.opacity, BESIDE) > 0)
        return cells


def _merged[Layers: (Prepared, Choices)](new: Layers, old: Layers | None, cells: Array | None) -> Layers:
    """The new in those cells, and the old elsewhere."""
    if old is None or cells is None:
        return new
    merged: list[Any] = [
        None if mine is None or theirs is None else with_cells(mine, theirs, cells)
        for mine, theirs in zip(new, old, strict=True)
    ]
    return type(new)(*merged)
