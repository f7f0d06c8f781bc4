"""What a good drawing is, for each style: the glyphs, target and prices that the fitter is given."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from asciicam.arrays import Array, Size
from asciicam.options import PRINTABLE
from asciicam.outputs.typeface import BUNDLED_FONT, atlas
from asciicam.render.image import scale
from asciicam.render.metadata import Metadata
from asciicam.render.tiles import Geometry
from trainer.data.fitter import Blur, Fitter
from trainer.data.fonts import PACKAGED

CELL = (4, 8)
MONOSPACE = [BUNDLED_FONT, PACKAGED / "DejaVuSansMono.ttf"]

DIRECTION_WEIGHT = 7  # a stroke that runs the right way matters more than one of the right weight
LINE_WEIGHT = 1.5  # above 1, drawing a line slightly off beats leaving a gap
INK_PRICE = 0.035
# What a typist would reach for is free. Anything else has to fit that much better.
PRICES = {" /\\|_-.'()": 0, ',`"^': 0.012, "[]~<>": 0.055, "=:;!{}+*?": 0.16}
LETTER_PRICE = 0.45
# A row of these reads as one level line, whatever the shape of each; the number is how firm a line.
READ_AS_LEVEL = {"-": 0.85, ".": 0.06, "'": 0.06}


class Teacher(NamedTuple):
    metadata: Metadata
    # From a prepared picture to (rows, cols, glyphs), scaled so that a cost of 1 is a near miss.
    costs: Callable[[Array], Array]


@cache
def teacher(style: str) -> Teacher:
    if style == "lines":
        return _lines()
    if style == "shaded":
        return _shading(style, Blur(0.6, 2.2), white=0.32)
    return _shading(style, Blur(0.7, 2.0), white=0.34)


def _lines() -> Teacher:
    zoom = 4  # directions are measured on larger glyphs
    ink = _ink((CELL[0] * zoom, CELL[1] * zoom))
    ink /= ink[:, PRINTABLE.index("|"), CELL[1] * zoom // 2].sum(axis=1)[:, None, None, None] / zoom

    def describe(glyph: Array) -> list[Array]:
        channels = _ink_and_direction(np.pad(glyph, 8), 3)[:, 8:-8, 8:-8]
        return [scale(channel, CELL) for channel in channels]

    glyphs = np.mean([[describe(glyph) for glyph in font] for font in ink], axis=0)
    for char, firmness in READ_AS_LEVEL.items():
        glyph = glyphs[PRINTABLE.index(char)]
        heights = glyph[0].sum(axis=1, keepdims=True) ** 2
        glyph[:] = np.multiply.outer([1, -DIRECTION_WEIGHT, 0], firmness * heights / heights.sum())
    by_char = {char: price for chars, price in PRICES.items() for char in chars}
    prices = np.array([by_char.get(char, LETTER_PRICE) for char in PRINTABLE], np.float32)
    fitter = Fitter(glyphs, [Blur(0.85, 0.6), Blur(1.3, 1.2, 0.28)], prices + INK_PRICE * glyphs[:, 0].sum((1, 2)))

    def costs(lines: Array) -> Array:
        target = _ink_and_direction(lines / np.float32(255), 1.25)
        # A slanted line has fewer pixels for its length than a level one.
        straightness = np.abs(target[1]) / (np.hypot(target[1], target[2]) + 1e-3)
        return fitter.costs(LINE_WEIGHT * target / np.sqrt((1 + straightness) / 2)) / 0.03

    return Teacher(Metadata("lines", Geometry(CELL, (2, 2))), costs)


def _shading(style: str, blur: Blur, white: float) -> Teacher:
    """`white` is the share of a cell that white fills with ink."""
    glyphs = _ink(CELL).mean(axis=0)
    coverage = glyphs.mean(axis=(1, 2))
    fitter = Fitter(glyphs[:, None], [blur])
    tones = coverage / white if style == "shaded-colour" else np.array([])

    def costs(shade: Array) -> Array:
        rows, cols = shade.shape[0] // CELL[1], shade.shape[1] // CELL[0]
        target = shade / np.float32(255) * white
        wanted = scale(shade, (cols, rows))[..., None] / np.float32(255)
        strengths = np.minimum(1, wanted / np.maximum(tones, 1e-3)) if len(tones) else None
        return fitter.costs(target[None], strengths) / 0.05

    return Teacher(Metadata(style, Geometry(CELL, (0, 2)), tones=tuple(round(float(t), 3) for t in tones)), costs)


def _ink(cell: Size) -> Array:
    """From 0 to 1: (fonts, glyphs, height, width)."""
    return np.array([atlas(cell, font) for font in MONOSPACE], np.float32) / 255


def _ink_and_direction(ink: Array, sigma: float) -> Array:
    """Ink, and ink times the cosine and the sine of twice its direction."""
    dy, dx = np.gradient(cv2.GaussianBlur(ink, (0, 0), 0.6 * sigma))
    products = (dx * dx - dy * dy, 2 * dx * dy, dx * dx + dy * dy)
    cos, sin, energy = (cv2.GaussianBlur(product, (0, 0), sigma) for product in products)
    directed = DIRECTION_WEIGHT * ink / (energy + 1e-6)
    return np.array([ink, directed * cos, directed * sin])
