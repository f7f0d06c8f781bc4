"""The fitter for lines, which matches glyphs to them by ink and direction."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from skimage.morphology import skeletonize

from asciicam.arrays import Array
from asciicam.image import scale
from asciicam.options import PRINTABLE
from asciicam.outputs.raster.fonts import atlas
from asciicam.render.networks.tiles import Geometry
from trainer.data.fitter import Blur, Fitter

INK_PRICE = 0.092  # for as much ink as a level line across the cell has
# A row of these reads as one level line, whatever the shape of each; the number is how firm a line.
READ_AS_LEVEL = {"-": 0.75, ".": 0.06}
LEVEL = np.array([1, -1, 0, 1, 0])  # what `_ink_and_direction` gives for one
GLYPH_ZOOM = 4  # directions are measured on larger glyphs
CENTRE_LINE_BLUR = 1.5  # pixels of those
NEAR_MISS = 0.03


class Taste(NamedTuple):
    """Lengths are in pixels of the tiles."""

    geometry: Geometry
    blurs: list[Blur]
    # Of each plane of `_ink_and_direction`. A stroke that runs the right way matters more than one of the right weight.
    weights: tuple[float, ...]
    line_weight: float  # above 1, drawing a line slightly off beats leaving a gap
    line_reach: float  # over which a direction is measured
    glyph_reach: float
    centre_lines: bool  # a glyph counts as those, and not as all its ink
    prices: dict[str, float]  # what a typist would reach for is free, and anything else has to fit that much better
    letter_price: float  # of all the rest


COARSE = Taste(
    Geometry(cell=(4, 8), margin=(2, 2)),
    blurs=[Blur(0.85, 0.6), Blur(1.3, 1.2, 0.28)],
    weights=(1, 7, 7),
    line_weight=1.5,
    line_reach=1.35,
    glyph_reach=1.0,
    centre_lines=False,
    prices={" /\\|_-.'()": 0, ',`"^': 0.012, "~<>": 0.05, "[]": 0.11, "=:;!{}+*?o": 0.16},
    letter_price=0.45,
)
# Lower prices, or more weight on the exact direction, score higher and look worse: slopes turn into rows of `><`.
FINE = Taste(
    Geometry(cell=(8, 16), margin=(12, 8)),
    blurs=[Blur(1.8, 1.1), Blur(2.6, 2.4, 0.3)],
    weights=(2, 7, 7, 3, 3),
    line_weight=1.6,
    line_reach=2.7,
    glyph_reach=1.65,
    centre_lines=True,
    prices={" /\\|_-.'()": 0, ',`"': 0.012, "^": 0.04, "~": 0.05, "[]": 0.11, "<>": 0.12, ":;!{}+*?o": 0.16},
    letter_price=0.6,
)


def line_costs(taste: Taste, fonts: tuple[Path, ...]) -> Callable[[Array], Array]:
    """From a plane of lines to the cost of each glyph in each cell, in near misses."""
    planes = len(taste.weights)
    weights = np.array(taste.weights, np.float32)[:, None, None]
    cell = taste.geometry.cell
    glyphs = np.mean([_strokes(font, cell, taste.glyph_reach, taste.centre_lines) for font in fonts], axis=0)
    for char, firmness in READ_AS_LEVEL.items():
        glyph = glyphs[PRINTABLE.index(char)]
        heights = glyph[0].sum(axis=1, keepdims=True) ** 2
        glyph[:] = np.multiply.outer(LEVEL, firmness * heights / heights.sum())
    by_char = {char: price for chars, price in taste.prices.items() for char in chars}
    prices = np.array([by_char.get(char, taste.letter_price) for char in PRINTABLE], np.float32)
    prices += INK_PRICE * glyphs[:, 0].sum((1, 2)) / cell[0]
    fitter = Fitter(weights * glyphs[:, :planes], taste.blurs, prices)

    def costs(lines: Array) -> Array:
        target = weights * _ink_and_direction(lines / np.float32(255), taste.line_reach)[:planes]
        # A slanted line has fewer pixels for its length than a level one.
        straightness = np.abs(target[1]) / (np.hypot(target[1], target[2]) + 1e-3)
        return fitter.costs(taste.line_weight * target / np.sqrt((1 + straightness) / 2)) / NEAR_MISS

    return costs


@cache
def _strokes(font: Path, cell: tuple[int, int], reach: float, centre_lines: bool) -> Array:
    """Each glyph's ink and direction, as if its strokes were one pixel wide: (glyphs, planes, height, width)."""
    room = cell[0] * GLYPH_ZOOM // 2
    ink = atlas((cell[0] * GLYPH_ZOOM, cell[1] * GLYPH_ZOOM), font) / np.float32(255)
    ink = np.pad(ink, ((0, 0), (room, room), (room, room)))
    if centre_lines:
        skeletons = (skeletonize(glyph > 0.5).astype(np.float32) for glyph in ink)
        ink = np.array([cv2.GaussianBlur(skeleton, (0, 0), CENTRE_LINE_BLUR) for skeleton in skeletons])
    ink /= ink[PRINTABLE.index("|")].sum(axis=1).max() / GLYPH_ZOOM
    described = (_ink_and_direction(glyph, GLYPH_ZOOM * reach)[:, room:-room, room:-room] for glyph in ink)
    return np.array([[scale(plane, cell) for plane in planes] for planes in described])


def _ink_and_direction(ink: Array, sigma: float) -> Array:
    """Ink, and ink times the cosine and the sine of twice its direction, and of four times, which tells it closer."""
    dy, dx = np.gradient(cv2.GaussianBlur(ink, (0, 0), 0.6 * sigma))
    products = (dx * dx - dy * dy, 2 * dx * dy, dx * dx + dy * dy)
    cos, sin, energy = (cv2.GaussianBlur(product, (0, 0), sigma) for product in products)
    twice = (cos + 1j * sin) * ink / (energy + 1e-6)
    four_times = twice * twice / (abs(twice) + 1e-6)
    return np.array([ink, twice.real, twice.imag, four_times.real, four_times.imag])
