"""The glyph network, which picks a character for each tile."""

from functools import lru_cache, partial

import cv2
import numpy as np

from asciicam.arrays import Array
from asciicam.inference.batches import Progress, in_batches, unheard
from asciicam.inference.devices import RunFailed, Session
from asciicam.inference.model import Model
from asciicam.inference.placement import Work
from asciicam.options import Device
from asciicam.render.networks.metadata import Metadata
from asciicam.render.networks.network import Network

LARGEST_BATCH_BYTES = 64 << 20
TRIAL_TILES = 2048
SLOW_TRIAL_TILES = 128
# The lines of a busy picture touch so many cells, and this share of the grid besides.
INKED_CELLS = 320
INKED_SHARE = 0.2


class Classifier(Network):
    """Tiles in, indices into `metadata.characters` out."""

    def __init__(self, model: Model, name: str, device: Device, sparse: bool) -> None:
        """With `sparse`, few cells are asked about, and a fast model is done with those before a GPU would answer."""
        self.metadata = Metadata.decode(model.metadata)
        self._everything = np.ones(len(self.metadata.characters), np.float32)
        self._sparse = sparse
        self._check(model)
        super().__init__(model, name, self.metadata.style, device)
        if device == "auto" and sparse and not model.slow:
            self.placement.passed_over["a GPU"] = "it has too little to do there, and would delay the start"
        elif device != "cpu":
            self.placement.race(self._trial())

    def classify(self, tiles: Array, allowed: Array, cells: int, progress: Progress = unheard) -> Array:
        """The best `allowed` character for each tile. `cells` is the most that a frame of this grid can ask."""
        return self.placement.run(partial(self._run, tiles=tiles, allowed=allowed, cells=cells, progress=progress))

    def rehearse(self, cells: int, progress: Progress) -> None:
        tiles = _random_strokes(self._most_asked(cells), self.metadata.geometry.tile_shape)
        self.classify(tiles, self._everything, cells, progress)

    @property
    def resizes(self) -> bool:
        """Whether the graph takes tiles of any size."""
        return not isinstance(self._model.inputs["tiles"][-1], int)

    def logits(self, tiles: Array) -> Array:
        return self._model.cpu.run({"tiles": tiles, "allowed": self._everything}, "logits")

    def _run(self, session: Session, tiles: Array, allowed: Array, cells: int, progress: Progress) -> Array:
        def run(batch: Array) -> Array:
            return session.run({"tiles": batch, "allowed": allowed}, "glyphs")

        largest = session.slow_batch if self.slow else LARGEST_BATCH_BYTES // tiles[0].size
        smallest = 0
        if session.one_shape:
            largest = smallest = session.padded_size(min(self._most_asked(cells), largest))
        glyphs = in_batches(run, tiles, largest, smallest, progress)
        if not self._are_listed(glyphs, len(tiles)):
            raise RunFailed("it chose a character that its metadata does not list")
        return glyphs

    def _most_asked(self, cells: int) -> int:
        """About, by a busy frame of that many cells."""
        return min(cells, INKED_CELLS + round(INKED_SHARE * cells)) if self._sparse else cells

    def _are_listed(self, glyphs: Array, count: int) -> bool:
        return bool(glyphs.shape == (count,) and glyphs.min() >= 0 and glyphs.max() < len(self._everything))

    def _check(self, model: Model) -> None:
        if set(model.inputs) != {"tiles", "allowed"} or "glyphs" not in model.outputs:
            raise ValueError("its graph must take `tiles` and `allowed`, and give `glyphs`")
        tile_shape = self.metadata.geometry.tile_shape
        for name, described in (("tiles", tile_shape), ("allowed", self._everything.shape)):
            taken = tuple(model.inputs[name][-len(described) :])
            if any(isinstance(size, int) and size != wanted for size, wanted in zip(taken, described, strict=False)):
                raise ValueError(f"its metadata describes {name} of shape {described}, but its graph takes {taken}")
        blanks = np.zeros((2, *tile_shape), np.uint8)
        glyphs = model.warm_up({"tiles": blanks, "allowed": self._everything}, "glyphs")
        if not self._are_listed(glyphs, len(blanks)):
            raise ValueError("its graph must give one of its listed characters for each tile")

    def _trial(self) -> Work:
        """About a frame's worth."""
        tiles = _random_strokes(SLOW_TRIAL_TILES if self.slow else TRIAL_TILES, self.metadata.geometry.tile_shape)
        return partial(self._run, tiles=tiles, allowed=self._everything, cells=len(tiles), progress=unheard)


@lru_cache(maxsize=1)  # so that a rehearsal times only the network
def _random_strokes(count: int, shape: tuple[int, int]) -> Array:
    """Planes with one straight line each, the same every time."""
    planes = np.zeros((count, *shape), np.uint8)
    ends = np.random.default_rng(0).integers(shape[::-1], size=(count, 2, 2)).tolist()
    for plane, (start, end) in zip(planes, ends, strict=True):
        cv2.line(plane, start, end, (255,))
    return planes
