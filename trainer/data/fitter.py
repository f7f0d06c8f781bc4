"""The slow teacher: chooses all the glyphs of a picture together, so that neighbours share the work."""

import itertools
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from asciicam.arrays import Array, Size
from asciicam.options import PRINTABLE
from asciicam.render.networks.tiles import Geometry

NEIGHBOURS = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]
SWEEPS = 4

type Limits = tuple[Array | float, Array | float]  # the least and the most


class Blur(NamedTuple):
    across: float  # pixels
    down: float
    weight: float = 1


@dataclass
class Fitter:
    """Coordinate descent on the squared difference between the blurred glyphs and the blurred target."""

    glyphs: Array  # (glyphs, channels, cell height, cell width)
    blurs: list[Blur]  # the errors at these scales are added up
    prices: Array | float = 0  # added to each glyph's cost
    grain: Array | float = 0  # added to each glyph's squared error at full strength, for what the blurs hide

    def __post_init__(self) -> None:
        count, _, height, width = self.glyphs.shape
        self._cell: Size = width, height
        centred = np.pad(self.glyphs, ((0, 0), (0, 0), (height, height), (width, width)))
        # Blurring one side twice gives the same inner products as blurring both once.
        reach = np.array([[self._blur_twice(channel) for channel in glyph] for glyph in centred])
        blocks = reach.reshape(count, -1, 3, height, 3, width)
        flat = self.glyphs.reshape(count, -1)
        self._overlap = {
            (down, right): flat @ blocks[:, :, 1 + down, :, 1 + right].reshape(count, -1).T
            for down, right in [(0, 0), *NEIGHBOURS]
        }
        self._energy = np.maximum(self._overlap[0, 0].diagonal() + self.grain, 1e-9)
        # Costs and prices are counted in the cost of one stray vertical bar.
        self._unit = self._energy[PRINTABLE.index("|")]
        # The weights for a cell's pixels that give each glyph's best strength, were the cell alone.
        self.stencils = blocks[:, :, 1, :, 1] / self._energy[:, None, None, None]

    def costs(self, target: Array, limits: Limits = (1, 1), prices: Array | float = 0) -> Array:
        """How much worse than the best each glyph would be, its neighbours staying: (rows, cols, glyphs).

        `target` is (channels, height, width). Each glyph is drawn at its best strength within `limits`.
        Those, and the further `prices`, may differ by cell and by glyph.
        """
        rows, cols = target.shape[1] // self._cell[1], target.shape[2] // self._cell[0]
        cells = np.stack([Geometry(self._cell, (0, 0)).slice(self._blur_twice(plane)) for plane in target], 1)
        match = (cells.reshape(rows * cols, -1) @ self.glyphs.reshape(len(self.glyphs), -1).T).reshape(rows, cols, -1)
        least, most, prices = (np.broadcast_to(each, match.shape) for each in (*limits, self.prices + prices))
        chosen, drawn = np.zeros((rows + 2, cols + 2), int), np.zeros((rows + 2, cols + 2, 1), np.float32)
        costs = np.empty_like(match)
        for _, row, col in itertools.product(range(SWEEPS), (0, 1), (0, 1)):
            # No two of these cells touch, so they can all choose at once.
            def beside(down: int, right: int, row: int = row, col: int = col) -> tuple[slice, slice]:
                return np.s_[1 + row + down : 1 + rows + down : 2, 1 + col + right : 1 + cols + right : 2]

            these = np.s_[row::2, col::2]
            shared = sum(drawn[beside(*to)] * self._overlap[to][chosen[beside(*to)]] for to in NEIGHBOURS)
            left = match[these] - shared
            strengths = np.clip(left / self._energy, least[these], most[these])
            costs[these] = strengths * (strengths * self._energy - 2 * left) + self._unit * prices[these]
            best = chosen[beside(0, 0)] = costs[these].argmin(axis=2)
            drawn[beside(0, 0)] = np.take_along_axis(strengths, best[..., None], axis=2)
        regrets: Array = (costs - costs.min(axis=2, keepdims=True)) / self._unit
        return regrets

    def _blur_twice(self, plane: Array) -> Array:
        twice = np.zeros_like(plane)
        for across, down, weight in self.blurs:
            twice += weight * cv2.GaussianBlur(plane, (0, 0), across * 2**0.5, None, down * 2**0.5, cv2.BORDER_CONSTANT)
        return twice
