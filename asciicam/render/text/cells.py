"""A grid's characters and colours."""

from typing import NamedTuple

import cv2
import numpy as np

from asciicam.arrays import Array
from asciicam.render.text.ansi import SPACE

# Levels by which a colour may be off unseen. A letter covers a fifth of a cell at most, so it may be off by more.
UNSEEN_IN_INK = 8
UNSEEN_IN_BACKGROUND = 2


class Cells(NamedTuple):
    """As `TextFrame` has them."""

    glyphs: Array
    inks: Array | None = None
    backgrounds: Array | None = None

    def settled(self, shown: Cells, unseen_in_ink: int) -> Cells:
        """With the colours that are on show wherever the change is too small to see, so that it is not sent."""
        inks, backgrounds = self.inks, self.backgrounds
        if inks is not None and shown.inks is not None:
            # A new glyph is sent in any case, and its own ink is the likelier to be its neighbour's.
            kept = _alike(inks, shown.inks, unseen_in_ink) * (self.glyphs == shown.glyphs)
            inks = cv2.copyTo(shown.inks, kept, inks.copy())
        if backgrounds is not None and shown.backgrounds is not None:
            kept = _alike(backgrounds, shown.backgrounds, UNSEEN_IN_BACKGROUND)
            backgrounds = cv2.copyTo(shown.backgrounds, kept, backgrounds.copy())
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


def _alike(colours: Array, others: Array, levels: int) -> Array:
    """255 where no channel differs by more than that."""
    return cv2.inRange(cv2.absdiff(colours, others), (0,) * 4, (levels,) * 4)
