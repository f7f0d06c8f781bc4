"""The line finder: a small network that says how likely each pixel is to lie on a line."""

from functools import partial

import cv2
import numpy as np

from asciicam.arrays import Array
from asciicam.image import shrink
from asciicam.inference.devices import Session
from asciicam.inference.model import Model
from asciicam.options import Device
from asciicam.render.networks.network import Network

ROLE = "finder"
BLOCK = 4  # pixels; the network has one colour, and gives one set of outputs, for each square of this side
LUMA_MARGIN = 2  # pixels that it sees on each side of a block
COLOUR_CHANNELS = 4  # Y, Cr, Cb and a spare, since bytes are convolved four channels at a time
# Strength is a logit in a byte. A probability would flatten the crest of a sure line, which thinning needs.
EVEN_ODDS = 160
LEVELS_PER_LOGIT = 24
CHECK_SIDE = 32  # pixels


class Finder(Network):
    def __init__(self, model: Model, name: str, device: Device) -> None:
        _check(model)
        super().__init__(model, name, ROLE, "cpu")
        if device != "cpu":
            self.placement.passed_over["a GPU"] = "the finder computes in bytes, which ONNX Runtime does on the CPU"

    def strength(self, luma: Array, colours: Array) -> Array:
        return self.placement.run(partial(strength, luma=luma, colours=colours))


def strength(session: Session, luma: Array, colours: Array) -> Array:
    """A plane like `luma`. `colours` is RGB of the same picture, best at about one pixel to a block."""
    [blocks] = session.run(network_inputs(luma, colours), "strength")
    down, across, _ = blocks.shape
    # One item is a whole row of a block, so numpy copies runs of pixels.
    rows = np.ascontiguousarray(blocks.view(np.uint32).swapaxes(1, 2))
    padded = rows.view(np.uint8).reshape(down * BLOCK, across * BLOCK)
    return np.ascontiguousarray(padded[: luma.shape[0], : luma.shape[1]])


def network_inputs(luma: Array, colours: Array) -> dict[str, Array]:
    """With their margins, and made up to whole blocks."""
    height, width = luma.shape
    blocks = cv2.resize(colours, (-(-width // BLOCK), -(-height // BLOCK)))
    blocks = cv2.cvtColor(cv2.cvtColor(blocks, cv2.COLOR_RGB2YCrCb), cv2.COLOR_RGB2RGBA)
    return {
        "luma": _padded(luma, LUMA_MARGIN, -height % BLOCK, -width % BLOCK)[None, ..., None],
        "colours": _padded(blocks, 1, 0, 0)[None],
    }


def planes(pixels: Array) -> tuple[Array, Array]:
    """The luma and the colours of RGB pixels that are already at the size wanted."""
    return cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), shrink(pixels, BLOCK)


def _check(model: Model) -> None:
    if set(model.inputs) != {"luma", "colours"} or "strength" not in model.outputs:
        raise ValueError("its graph must take `luma` and `colours`, and give `strength`")
    blocks = model.warm_up(network_inputs(*planes(np.zeros((CHECK_SIDE, CHECK_SIDE, 3), np.uint8))), "strength")
    if blocks.dtype != np.uint8 or blocks.shape != (1, CHECK_SIDE // BLOCK, CHECK_SIDE // BLOCK, BLOCK * BLOCK):
        raise ValueError(f"its graph must give {BLOCK * BLOCK} bytes for each block of {BLOCK} x {BLOCK} pixels")


def _padded(plane: Array, margin: int, below: int, right: int) -> Array:
    return cv2.copyMakeBorder(plane, margin, margin + below, margin, margin + right, cv2.BORDER_REFLECT)
