"""What a style decides, at each step from pixels to text."""

from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple, Protocol, TypeVar

from asciicam.arrays import Array, Size
from asciicam.render.bars import Box
from asciicam.render.classifier import Classifier
from asciicam.render.exposure import Exposure
from asciicam.render.network import Network
from asciicam.render.settings import Settings
from asciicam.render.steady import Steady

Kind = TypeVar("Kind", bound=Network)


class Loader(Protocol):
    def __call__(self, kind: type[Kind], *roles: str) -> Kind:
        """The chosen model's network for the first of those roles that it fills."""


class View(NamedTuple):
    """The held picture."""

    luma: Array
    colours: Array | None
    grid: Size
    between_bars: Box | None


class Prepared(NamedTuple):
    plane: Array  # what the glyph network is shown, at its own number of pixels to a cell; 0 is blank
    levels: Array | None  # how strongly each cell is to be inked, if the style varies that: uint8, (rows, cols)
    evidence: Array | None = None  # what the plane was made from, if that is better for telling a real change


class Style(ABC):
    """Made for one set of settings. It remembers nothing of earlier frames."""

    ROLES: ClassVar[tuple[str, ...]]  # of the networks that it can use, as their metadata has them
    SPARSE: ClassVar[bool] = False  # most of its cells are blank

    classifier: Classifier
    networks: list[Network]  # all that it runs
    inverts = False  # its ink stands for the picture's darkness
    tones_in_colour = False  # its glyphs alone would lose part of the picture

    def __init__(self, settings: Settings, load: Loader) -> None:
        self.settings = settings

    def plane_sizes(self, grid: Size, picture: Size) -> tuple[Size, Size | None]:
        """Of the luma and the colours that it works from, for a picture of that size: whole pixels to a cell."""
        return self.classifier.metadata.geometry.pixels(grid), None if self.settings.color == "none" else grid

    @abstractmethod
    def prepare(self, view: View, exposure: Exposure) -> Prepared: ...

    @abstractmethod
    def outdated(self, new: Prepared, old: Prepared, held: Steady, relit: bool) -> Array | None:
        """The cells to choose glyphs for again, or None for all. `relit` is whether the exposure has changed."""

    @abstractmethod
    def colour(self, chosen: Array, levels: Array | None, colours: Array) -> tuple[Array, Array]:
        """The network's choices as they are to be shown, and their inks. There is one of each for each cell."""
