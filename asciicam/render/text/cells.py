"""A grid's characters and colours."""

from typing import NamedTuple

import cv2
import numpy as np

from asciicam.arrays import Array
from asciicam.render.text.ansi import SPACE

# Levels by which a colour may be off unseen. A letter covers a fifth of a cell at most, so it may be off by more.
UNSEEN_IN_INK = 8
UNSEEN_IN_BACKGROUND = 3


class Cells(NamedTuple):
    """As `TextFrame` has them."""

    glyphs: Array
    inks: Array | None = None
    backgrounds: Array | None = None

    def settled(self, shown: Cells, unseen_in_ink: int) -> Cells:
        """With the colours that are on show wherever the change is too small to see, so that it is not sent."""
        inks, backgrounds = self.inks, self.backgrounds
        blank = self.glyphs == SPACE
        # A cell that is sent in any case gets its own colours, which suit each other and its neighbours' best.
        unsent = self.glyphs == shown.glyphs
        if inks is not None and shown.inks is not None:
            kept = _alike(inks, shown.inks, unseen_in_ink) * unsent
            inks = cv2.copyTo(shown.inks, kept, inks.copy())
            unsent &= blank | (kept > 0)
        if backgrounds is not None and shown.backgrounds is not None:
            kept = _alike(backgrounds, shown.backgrounds, UNSEEN_IN_BACKGROUND) * unsent
            backgrounds = cv2.copyTo(shown.backgrounds, kept, _paired(backgrounds, blank))
        return Cells(self.glyphs, inks, backgrounds)

    def within(self, kept: Array) -> Cells:
        """Blank where that is false."""
        backgrounds = None if self.backgrounds is None else self.backgrounds * kept[..., None]
        return Cells(np.where(kept, self.glyphs, SPACE), self.inks, backgrounds)

    def spaced(self, cols: int) -> Cells:
        """With a space after each character."""

        def doubled(plane: Array) -> Array:
            return plane.repeat(2, axis=1)[:, :cols].copy()

        glyphs = doubled(self.glyphs)
        glyphs[:, 1::2] = SPACE
        return Cells(glyphs, *(None if colours is None else doubled(colours) for colours in self[1:]))


def _paired(backgrounds: Array, blank: Array) -> Array:
    """Two blank neighbours that look the same get one colour, since a terminal's time goes into colour codes."""
    cols = blank.shape[1]
    partner = np.minimum(np.arange(cols) ^ 1, cols - 1)
    partners = backgrounds.take(partner, axis=1)
    sharing = _alike(backgrounds, partners, 2 * UNSEEN_IN_BACKGROUND) * (blank & blank.take(partner, axis=1))
    means = cv2.addWeighted(backgrounds, 0.5, partners, 0.5, 0)
    return cv2.copyTo(means, sharing, backgrounds.copy())


def _alike(colours: Array, others: Array, levels: int) -> Array:
    """255 where no channel differs by more than that."""
    return cv2.inRange(cv2.absdiff(colours, others), (0,) * 4, (levels,) * 4)
