"""What a style is: how it prepares a picture for its glyph network, and how it colours the result."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar, NamedTuple, Protocol

import numpy as np

from asciicam import options
from asciicam.arrays import Array, Size
from asciicam.inference.batches import Progress
from asciicam.render.networks.network import Network
from asciicam.render.settings import Settings
from asciicam.render.styles import ink
from asciicam.render.styles.alphabets import Alphabet
from asciicam.render.temporal.exposure import Exposure
from asciicam.render.temporal.letterbox import Box
from asciicam.render.text.cells import UNSEEN_IN_INK, Cells

if TYPE_CHECKING:
    from asciicam.people.expression import Face

type Lighting = tuple[float, ...]  # what a style has measured of the exposure


class Loader(Protocol):
    def __call__[Loaded: Network](self, kind: type[Loaded], *roles: str) -> Loaded:
        """The chosen model's network for the first of those roles that it fills."""


class Held(NamedTuple):
    """The held picture."""

    luma: Array
    colours: Array | None
    opacity: Array | None  # of each cell, if some of the picture is transparent
    grid: Size
    between_bars: Box | None
    changed: Array  # the cells that were taken in from this frame
    motion: float  # the share of cells that show something new in it
    faces: Sequence["Face"] = ()  # that are followed, with their points in columns and rows


class Prepared(NamedTuple):
    plane: Array  # what the glyph network is shown, at its own number of pixels to a cell
    evidence: Array | None = None  # what the plane was made from, if that is better for telling a real change


class Choices(NamedTuple):
    """One of each for each cell."""

    glyphs: Array  # indices into the alphabet
    strengths: Array | None = None  # how strongly they are to be inked, if the style varies that


class Style(ABC):
    """Made for one set of settings. It remembers nothing of earlier frames, so threads may share it."""

    ROLES: ClassVar[tuple[str, ...]]  # of the networks that it can use, as their metadata has them
    SPARSE: ClassVar[bool] = False  # most of its cells are blank
    WITHOUT_COLOUR: ClassVar[options.StyleName | None] = None  # what stands in for it, if it paints backgrounds

    networks: list[Network]  # all that it runs
    inverts = False  # its ink stands for the picture's darkness
    unseen_in_ink = UNSEEN_IN_INK
    tones_in_colour = False  # its glyphs alone would lose part of the picture

    @classmethod
    def suiting(cls, settings: Settings) -> type[Style]:
        """Itself, or its variant for those settings."""
        return cls

    @abstractmethod
    def __init__(self, settings: Settings, load: Loader) -> None: ...

    def _use(self, settings: Settings, alphabet: Alphabet, *networks: Network | None) -> None:
        self.settings = settings
        self.alphabet = alphabet
        self.networks = [*filter(None, [alphabet.network, *networks])]
        self.geometry = alphabet.geometry
        self._codes = alphabet.codes

    def plane_sizes(self, grid: Size, picture: Size) -> tuple[Size, Size | None]:
        """Of the luma and the colours that it works from, for a picture of that size: whole pixels to a cell."""
        return self.geometry.pixels(grid), None if self.settings.color == "none" else grid

    def meter(self, held: Held, exposure: Exposure) -> Lighting:
        """The one step that depends on the frames before."""
        return ()

    @abstractmethod
    def prepare(self, held: Held, lighting: Lighting) -> Prepared: ...

    @abstractmethod
    def outdated(self, new: Prepared, old: Prepared, held: Held, relit: bool) -> Array | None:
        """The cells to choose glyphs for again, or None for all. `relit` is whether the lighting has changed."""

    @abstractmethod
    def choose(self, prepared: Prepared, cells: Array, progress: Progress) -> Choices:
        """What it says of other cells than those is not used."""

    def with_features(self, choices: Choices, held: Held, progress: Progress) -> Choices:
        """With those of its faces drawn in, where tones do not show them already."""
        return choices

    @abstractmethod
    def colour(self, choices: Choices, held: Held) -> Cells: ...

    def cells(self, choices: Choices, held: Held) -> Cells:
        """With as much colour as the settings ask for."""
        if self.settings.color == "none":
            return Cells(self._codes.take(choices.glyphs))
        if self.settings.tint is None:
            return self.colour(choices, held)
        assert held.colours is not None
        in_grey = self.colour(choices, held._replace(colours=ink.saturated(held.colours, 0)))
        return self._tinted(in_grey, self.settings.tint)

    def _tinted(self, cells: Cells, tint: str) -> Cells:
        return ink.tinted(cells, tint, self.settings.theme.on_paper)

    def _classify(self, tiles: Array, asked: Array, progress: Progress) -> Array:
        """A glyph for each asked cell, given their tiles, and a space for the rest."""
        glyphs = np.zeros(asked.shape, np.intp)
        if len(tiles):
            glyphs[asked] = self.alphabet.pick(tiles, asked, progress)
        return glyphs

    def _classify_marked(self, plane: Array, cells: Array, progress: Progress) -> Array:
        """For a plane in which 0 is blank."""
        # A third of the tiles that a line touches have it only in their margin, where it is a neighbour's to draw.
        asked = cells & self.geometry.core.touched(plane)
        return self._classify(self.geometry.slice(plane, asked), asked, progress)
