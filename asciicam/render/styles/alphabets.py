"""The characters that a style draws with, and how one is picked for a tile: letters by a network, shapes by rule."""

import math
from abc import ABC, abstractmethod
from functools import cache, cached_property

import numpy as np

from asciicam.arrays import Array
from asciicam.inference.batches import Progress
from asciicam.render.networks.classifier import Classifier
from asciicam.render.networks.network import Network
from asciicam.render.networks.tiles import Geometry
from asciicam.render.settings import Settings
from asciicam.render.text import shapes

NO_MARGIN = 0, 0
BLOCK_CELL = 8, 8  # pixels, for the eighths
STACKED_TILES = 128  # a larger product would wake OpenBLAS's threads, which then spin through the whole frame
LIGHTER_INK_BIAS = 1.001  # of two blocks that are each other's negative, the one whose ink is the lighter wins
# Thresholds for 4 x 8 dots. Each cell has an even spread of them, and four cells together have 32 levels.
DITHER = np.tile(shapes.DOT_ORDER, (2, 2)) * 4 + np.kron([(0, 2), (3, 1)], np.ones((4, 2), int))


class Alphabet(ABC):
    """It begins with the space."""

    role: str  # as a network's metadata has it
    geometry: Geometry
    tones: Array  # that each character gives in the brightest ink, if the style needs them
    stencils: Array  # for painted: each one's weights for a tile's pixels, whose sum is its contrast
    network: Network | None = None

    def __init__(self, characters: str, usable: str, settings: Settings) -> None:
        self.codes = shapes.code_points(characters)
        self.allowed = np.array([char in usable and char not in settings.without for char in characters], np.float32)

    @cached_property
    def indices(self) -> dict[str, int]:
        """Of the characters that are allowed."""
        return {chr(self.codes[index]): index for index in np.flatnonzero(self.allowed).tolist()}

    @abstractmethod
    def pick(self, tiles: Array, asked: Array, progress: Progress) -> Array:
        """An index for each tile. They are those of the grid's cells where `asked` is true."""


class Letters(Alphabet):
    def __init__(self, classifier: Classifier, settings: Settings) -> None:
        metadata = classifier.metadata
        super().__init__(metadata.characters, settings.charset + " ", settings)
        self.network = self._classifier = classifier
        self.role = classifier.role
        self.geometry = metadata.geometry
        self.tones = np.array(metadata.tones, np.float32)
        self.stencils = np.array(metadata.stencils, np.float32)

    def pick(self, tiles: Array, asked: Array, progress: Progress) -> Array:
        return self._classifier.classify(tiles, self.allowed, asked.size, progress)


class Braille(Alphabet):
    """As many dots as there is light. A line has all the light there is."""

    def __init__(self, role: str, settings: Settings) -> None:
        super().__init__(shapes.BRAILLE, shapes.BRAILLE, settings)
        self.role = role
        self.geometry = Geometry(shapes.DOTS, NO_MARGIN)
        counts = np.bitwise_count(np.arange(256))
        # In colour the inks carry half of the tone, so that the shadows keep enough dots to show their shapes.
        in_colour = role == "shaded-colour"
        self.tones = counts / np.float32(8) if in_colour else np.zeros(0, np.float32)
        levels = ((DITHER + 0.5) / DITHER.size) ** (2 if in_colour else 1)
        self._thresholds = (255 * levels).astype(np.uint8).reshape(2, 4, 2, 2).swapaxes(1, 2)
        allowed = np.flatnonzero(self.allowed)
        self._nearest_allowed = allowed[np.bitwise_count(np.arange(256)[:, None] ^ allowed).argmin(axis=1)]

    def pick(self, tiles: Array, asked: Array, progress: Progress) -> Array:
        rows, cols = np.nonzero(asked)
        raised = tiles > self._thresholds[rows & 1, cols & 1]
        return np.take(self._nearest_allowed, shapes.patterns(raised))


class Blocks(Alphabet):
    """The one that takes most from a tile's difference from its mean."""

    role = "painted"
    geometry = Geometry(BLOCK_CELL, NO_MARGIN)

    def __init__(self, settings: Settings) -> None:
        super().__init__(shapes.BLOCKS, shapes.BLOCKS, settings)
        masks = block_masks(BLOCK_CELL)
        self.tones = masks.mean(axis=1)
        centred = masks - self.tones[:, None]
        energies = np.maximum((centred**2).sum(axis=1, keepdims=True), np.float32(1e-6))  # a space has none
        self.stencils = centred / energies
        self._directions = centred / np.sqrt(energies) * self.allowed[:, None]

    def pick(self, tiles: Array, asked: Array, progress: Progress) -> Array:
        count = len(tiles)
        stacks = np.zeros((math.ceil(count / STACKED_TILES), STACKED_TILES, tiles[0].size), np.float32)
        stacks.reshape(-1, *tiles.shape[1:])[:count] = tiles
        fits = (stacks @ self._directions.T).reshape(-1, len(self._directions))[:count]
        best: Array = np.maximum(fits * np.float32(LIGHTER_INK_BIAS), -fits).argmax(axis=1)
        return best


@cache
def block_masks(cell: tuple[int, int]) -> Array:
    """How much of each pixel each block inks: (blocks, pixels)."""
    return np.array([shapes.coverage(char, cell).ravel() for char in shapes.BLOCKS])
