"""Cutting a prepared picture into one tile per cell."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from asciicam.arrays import Array, Size


@dataclass(frozen=True)
class Geometry:
    """How a network sees a cell, in pixels."""

    cell: Size
    margin: Size  # on each side, so that it sees where a line comes from and goes

    @property
    def tile_shape(self) -> tuple[int, int]:
        """Height and width."""
        return self.cell[1] + 2 * self.margin[1], self.cell[0] + 2 * self.margin[0]

    def pixels(self, grid: Size) -> Size:
        return grid[0] * self.cell[0], grid[1] * self.cell[1]

    def slice(self, plane: Array, wanted: Array | None = None) -> Array:
        """The tiles of all cells, or of those where `wanted` is true, row by row: (count, height, width)."""
        cell_width, cell_height = self.cell
        height, width = self.tile_shape
        padded = self._pad(plane)
        line, pixel = padded.strides
        # One item is a whole row of a tile, so numpy copies runs of pixels rather than single ones.
        tiles = np.ndarray(
            shape=(plane.shape[0] // cell_height, plane.shape[1] // cell_width, height),
            dtype=f"V{width * pixel}",
            buffer=padded,
            strides=(cell_height * line, cell_width * pixel, line),
        )
        chosen = tiles.copy().reshape(-1, height)
        if wanted is not None:
            chosen = chosen.take(np.flatnonzero(wanted), axis=0)
        return chosen.view(plane.dtype).reshape(-1, height, width)

    @cached_property
    def core(self) -> Geometry:
        """The part of a tile that its own glyph may stand for: an underscore can, for a line just below the cell."""
        return Geometry(self.cell, (0, max(0, self.margin[1] - 1)))

    def touched(self, plane: Array) -> Array:
        """Which cells have a pixel above zero in their tile: bool, (rows, cols)."""
        cell_width, cell_height = self.cell
        height, width = self.tile_shape
        padded = self._pad(plane)
        line, pixel = padded.strides
        shape = plane.shape[0] // cell_height, height, padded.shape[1]
        bands = np.bitwise_or.reduce(np.ndarray(shape, np.uint8, padded, 0, (cell_height * line, line, pixel)), axis=1)
        spread = cv2.dilate(bands, np.ones((1, width), np.uint8), anchor=(0, 0))
        return spread[:, : plane.shape[1] : cell_width] > 0

    def spread(self, plane: Array) -> Array:
        """Between the lightest and the darkest pixel of each cell: (rows, cols)."""
        cell_width, cell_height = self.cell
        bands = plane.reshape(-1, cell_height, plane.shape[1])
        across = np.ones((1, cell_width), np.uint8)
        lightest = cv2.dilate(bands.max(axis=1), across, anchor=(0, 0))
        darkest = cv2.erode(bands.min(axis=1), across, anchor=(0, 0))
        return cv2.subtract(lightest, darkest)[:, ::cell_width]

    def _pad(self, plane: Array) -> Array:
        x, y = self.margin
        return cv2.copyMakeBorder(plane, y, y, x, x, cv2.BORDER_REFLECT_101)
