"""A finished picture in text."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import cv2
import numpy as np

from asciicam.arrays import Array, Size
from asciicam.options import PRINTABLE, Background, Depth, Rgb, StrPath
from asciicam.render.text import ansi, palette
from asciicam.render.text.ansi import SPACE, Paints
from asciicam.render.text.theme import THEMES, Theme

if TYPE_CHECKING:
    from PIL.Image import Image
    from rich.console import Console, ConsoleOptions, RenderableType
    from rich.measure import Measurement

MOST_STRETCH = 0.1


@dataclass(frozen=True, eq=False, repr=False)
class TextFrame:
    """A grid of characters and their colours."""

    glyphs: Array  # (rows, cols): uint8 ASCII codes, or the uint32 code points of any characters one cell wide
    colours: Array | None = None  # uint8 RGB, (rows, cols, 3); None for the terminal's own ink
    depth: Depth = "truecolor"
    background: Background = "dark"  # what it was drawn to be seen on
    cell_aspect: float = 2.0
    # uint8 RGBA, (rows, cols, 4). Alpha is 255, or all four are 0 where the terminal's own background stays.
    backgrounds: Array | None = None
    ragged: bool = False  # its rows end at their last mark
    picture_aspect: float | None = None  # the width over the height of what it shows, which whole rows only come near
    caption: str = ""  # plain text for an output to lay over it

    @property
    def size(self) -> Size:
        """Columns and rows."""
        return self.glyphs.shape[1], self.glyphs.shape[0]

    @property
    def text(self) -> str:
        """Plain rows, each ended by a newline."""
        return ansi.encode_rows(self._written_glyphs(self.glyphs != SPACE))

    def __str__(self) -> str:
        return self.text

    def ansi(self) -> str:
        """The same rows, with colour codes."""
        return ansi.encode_rows(self._written_glyphs(self.marked), self.paints)

    def to_image(self, *, height: int | None = None, font: StrPath | None = None, transparent: bool = False) -> "Image":
        """A Pillow image, with the pixels that a .png would have."""
        from asciicam.outputs import single

        return single.to_image(self, height, font, transparent)

    def save(
        self,
        output: StrPath,
        *,
        height: int | None = None,
        font: StrPath | None = None,
        transparent: bool = False,
        force: bool = False,
    ) -> None:
        """In the format of the extension. Only `force` replaces a file."""
        from asciicam.outputs import single

        single.save(self, output, height, font, transparent, force)

    @property
    def aspect(self) -> float:
        """The width over the height to show it at: the picture's own, unless that would distort the characters."""
        cols, rows = self.size
        of_cells = cols / rows / self.cell_aspect
        is_near = self.picture_aspect and abs(self.picture_aspect / of_cells - 1) < MOST_STRETCH
        return self.picture_aspect if self.picture_aspect and is_near else of_cells

    @property
    def theme(self) -> Theme:
        return THEMES[self.background]

    @property
    def paints(self) -> Paints:
        return Paints(self.colours, self.backgrounds, self.depth)

    @property
    def marked(self) -> Array:
        """Which cells have a character or a background."""
        inked: Array = self.glyphs != SPACE
        return inked if self.backgrounds is None else inked | (self.backgrounds[..., 3] > 0)

    def shown_colours(self) -> Array | None:
        """The colours that a terminal of this frame's depth ends up showing."""
        if self.colours is None or self.depth == "truecolor":
            return self.colours
        return palette.shown(self.colours, self.depth)

    def shown_backgrounds(self) -> Array | None:
        """Likewise."""
        if self.backgrounds is None or self.depth == "truecolor":
            return self.backgrounds
        opaque = cv2.cvtColor(palette.shown(self.backgrounds, self.depth), cv2.COLOR_RGB2RGBA)
        return cv2.copyTo(opaque, cv2.extractChannel(self.backgrounds, 3))

    def cell_colours(self) -> tuple[Array, Array]:
        """Each cell's ink and ground in RGB, with the theme's where the frame leaves them to the terminal."""
        inks, backgrounds = self.shown_colours(), self.shown_backgrounds()
        grounds = self._filled(self.theme.paper)
        if backgrounds is not None:
            cv2.copyTo(cv2.cvtColor(backgrounds, cv2.COLOR_RGBA2RGB), cv2.extractChannel(backgrounds, 3), grounds)
        return self._filled(self.theme.ink) if inks is None else inks, grounds

    def alphabet(self) -> tuple[str, Array]:
        """Characters that include all of the frame's, and each cell's place among them."""
        if self.glyphs.dtype == np.uint8:
            return PRINTABLE, self.glyphs - SPACE
        codes, places = np.unique(self.glyphs, return_inverse=True)
        return "".join(map(chr, codes.tolist())), places

    def differs_from(self, other: TextFrame) -> Array:
        """Which cells look different in a frame of the same size."""
        changed: Array = self.glyphs != other.glyphs
        changed |= _recoloured(self.shown_colours(), other.shown_colours()) & (self.glyphs != SPACE)
        changed |= _recoloured(self.shown_backgrounds(), other.shown_backgrounds())
        return changed

    def map(self, change: Callable[[Array], Array]) -> TextFrame:
        """With its glyphs and both its colours cut or moved alike."""
        colours, backgrounds = (None if cells is None else change(cells) for cells in (self.colours, self.backgrounds))
        return replace(self, glyphs=change(self.glyphs), colours=colours, backgrounds=backgrounds)

    def trimmed(self) -> TextFrame:
        """Without blank margins or trailing spaces. A blank frame keeps one cell."""
        left, top, cols, rows = cv2.boundingRect(self.marked.view(np.uint8))
        cut = self.map(lambda cells: cells[top : top + max(rows, 1), left : left + max(cols, 1)].copy())
        return replace(cut, ragged=True)

    def _filled(self, colour: Rgb) -> Array:
        return np.tile(np.array(colour, np.uint8), (*self.glyphs.shape, 1))

    def _written_glyphs(self, marked: Array) -> Array:
        if not self.ragged:
            return self.glyphs
        before_a_mark = np.logical_or.accumulate(marked[:, ::-1], axis=1)[:, ::-1]
        written: Array = self.glyphs * before_a_mark
        return written

    def __repr__(self) -> str:
        return "<TextFrame {}x{}>".format(*self.size)

    def _repr_html_(self) -> str:
        from asciicam.outputs import single

        return single.to_html(self)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(self.text.removesuffix("\n"))

    def __rich_console__(self, console: "Console", options: "ConsoleOptions") -> Iterator["RenderableType"]:
        from rich.text import Text

        yield Text.from_ansi(self.ansi().removesuffix("\n"), no_wrap=True, overflow="crop")

    def __rich_measure__(self, console: "Console", options: "ConsoleOptions") -> "Measurement":
        from rich.measure import Measurement

        return Measurement(self.size[0], self.size[0])


def _recoloured(colours: Array | None, others: Array | None) -> Array | bool:
    if colours is None or others is None:
        return colours is not others
    alike = cv2.inRange(colours, others, others)
    differs: Array = alike == 0
    return differs
