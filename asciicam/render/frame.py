"""A finished picture in text."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from asciicam.arrays import Array, Size
from asciicam.options import Background, Depth
from asciicam.render import ansi, palette

if TYPE_CHECKING:
    from rich.console import Console, ConsoleOptions, RenderableType
    from rich.measure import Measurement


@dataclass(frozen=True, eq=False)
class TextFrame:
    """A grid of characters and their colours."""

    glyphs: Array  # uint8 ASCII codes, (rows, cols)
    colours: Array | None = None  # uint8 RGB, (rows, cols, 3); None for the terminal's own ink
    depth: Depth = "truecolor"
    background: Background = "dark"  # what it was drawn to be seen on
    cell_aspect: float = 2.0

    @property
    def size(self) -> Size:
        """Columns and rows."""
        return self.glyphs.shape[1], self.glyphs.shape[0]

    @property
    def text(self) -> str:
        """Plain rows, each ended by a newline."""
        return ansi.encode_rows(self.glyphs, None, "none")

    def __str__(self) -> str:
        return self.text

    def ansi(self) -> str:
        """The same rows, with foreground colour codes."""
        return ansi.encode_rows(self.glyphs, self.colours, self.depth)

    def shown_colours(self) -> Array | None:
        """The colours that a terminal of this frame's depth ends up showing."""
        if self.colours is None or self.depth == "truecolor":
            return self.colours
        shown: Array = palette.PALETTE[palette.nearest(self.colours, self.depth)]
        return shown

    def differs_from(self, other: "TextFrame") -> Array:
        """Which cells look different in a frame of the same size."""
        changed: Array = self.glyphs != other.glyphs
        mine = self.shown_colours()
        theirs = other.shown_colours()
        if mine is None or theirs is None:
            recoloured = np.full_like(changed, mine is not theirs)
        else:
            red, green, blue = (mine != theirs).transpose(2, 0, 1)
            recoloured = red | green | blue
        changed |= recoloured & (self.glyphs != ansi.SPACE)
        return changed

    def __rich_console__(self, console: "Console", options: "ConsoleOptions") -> Iterator["RenderableType"]:
        from rich.text import Text

        yield Text.from_ansi(self.ansi().removesuffix("\n"), no_wrap=True, overflow="crop")

    def __rich_measure__(self, console: "Console", options: "ConsoleOptions") -> "Measurement":
        from rich.measure import Measurement

        return Measurement(self.size[0], self.size[0])
