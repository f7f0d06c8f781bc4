"""The line finder: a small network that says how likely each pixel is to lie on a line."""

from functools import partial

import cv2
import numpy as np

from asciicam.arrays import Array
from asciicam.inference.devices import Session
from asciicam.inference.model import Model
from asciicam.inference.placement import Trial
from asciicam.options import Device
from asciicam.render.classifier import random_strokes
from asciicam.render.image import shrink
from asciicam.render.network import Network

ROLE = "finder"
BLOCK = 4  # pixels; the network has one colour, and gives one set of outputs, for each square of this side
COARSEST = 32  # pixels; its smallest layers have one unit for each square of this side
LUMA_MARGIN = 2  # pixels that it sees on each side of a block
# Strength is a logit in a byte. A probability would flatten the crest of a sure line, which thinning needs.
EVEN_ODDS = 160
LEVELS_PER_LOGIT = 24
TRIAL_SHAPE = (224, 384)
TRIAL_TOLERANCE = 3  # levels of strength


class Finder(Network):
    def __init__(self, model: Model, name: str, device: Device) -> None:
        super().__init__(model, name, ROLE, device, light_work=True)

    def strength(self, luma: Array, colours: Array) -> Array:
        return self.placement.run(partial(strength, luma=luma, colours=colours))

    def _check(self) -> None:
        if set(self._model.inputs) != {"luma", "chroma"} or "strength" not in self._model.outputs:
            raise ValueError("its graph must take `luma` and `chroma`, and give `strength`")
        inputs = network_inputs(np.zeros((COARSEST, COARSEST), np.uint8), np.zeros((1, 1, 3), np.uint8))
        blocks = self._model.warm_up(inputs, "strength")
        if blocks.dtype != np.uint8 or blocks.shape != (1, COARSEST // BLOCK, COARSEST // BLOCK, BLOCK * BLOCK):
            raise ValueError(f"its graph must give {BLOCK * BLOCK} bytes for each block of {BLOCK} x {BLOCK} pixels")

    def _trial(self) -> Trial:
        luma = random_strokes(30, TRIAL_SHAPE).max(axis=0)
        return Trial(partial(strength, luma=luma, colours=np.zeros((1, 1, 3), np.uint8)), TRIAL_TOLERANCE)


def strength(session: Session, luma: Array, colours: Array) -> Array:
    """A plane like `luma`. `colours` is RGB of the same picture, best at about one pixel to a block."""
    [blocks] = session.run(network_inputs(luma, colours), "strength")
    down, across, _ = blocks.shape
    # One item is a whole row of a block, so numpy copies runs of pixels.
    rows = np.ascontiguousarray(blocks.view(np.uint32).swapaxes(1, 2))
    padded = rows.view(np.uint8).reshape(down * BLOCK, across * BLOCK)
    return np.ascontiguousarray(padded[: luma.shape[0], : luma.shape[1]])


def network_inputs(luma: Array, colours: Array) -> dict[str, Array]:
    """Padded to whole squares of the coarsest layer."""
    height, width = luma.shape
    below = -height % COARSEST
    right = -width % COARSEST
    blocks = cv2.resize(colours, (-(-width // BLOCK), -(-height // BLOCK)))
    blocks = _padded(cv2.cvtColor(blocks, cv2.COLOR_RGB2YCrCb), 1, below // BLOCK, right // BLOCK)
    chroma = cv2.merge(cv2.split(blocks)[1:])
    return {"luma": _padded(luma, LUMA_MARGIN, below, right)[None, ..., None], "chroma": chroma[None]}


def block_colours(pixels: Array) -> Array:
    return shrink(pixels, BLOCK)


def _padded(plane: Array, margin: int, below: int, right: int) -> Array:
    return cv2.copyMakeBorder(plane, margin, margin + below, margin, margin + right, cv2.BORDER_REFLECT)
