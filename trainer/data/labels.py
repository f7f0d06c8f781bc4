"""What a good drawing is, for each style: the glyphs, target and prices that the fitter is given."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from asciicam.arrays import Array, Size
from asciicam.image import scale
from asciicam.options import PRINTABLE
from asciicam.outputs.raster.fonts import atlas
from asciicam.render.networks.metadata import Metadata
from asciicam.render.networks.tiles import Geometry
from asciicam.render.styles import painted
from trainer.data.fitter import Blur, Fitter

CELL = (4, 8)

# Lines
LINE_BLURS = [Blur(0.85, 0.6), Blur(1.3, 1.2, 0.28)]
DIRECTION_WEIGHT = 7  # a stroke that runs the right way matters more than one of the right weight
LINE_WEIGHT = 1.5  # above 1, drawing a line slightly off beats leaving a gap
INK_PRICE = 0.023
# What a typist would reach for is free. Anything else has to fit that much better.
PRICES = {" /\\|_-.'()": 0, ',`"^': 0.012, "~<>": 0.05, "[]": 0.11, "=:;!{}+*?o": 0.16}
LETTER_PRICE = 0.45
# A row of these reads as one level line, whatever the shape of each; the number is how firm a line.
READ_AS_LEVEL = {"-": 0.75, ".": 0.06}
GLYPH_ZOOM = 4  # directions are measured on larger glyphs
GLYPH_REACH = 4.0  # pixels over which a direction is measured, on those and on the lines
LINE_REACH = 1.35
LINE_NEAR_MISS = 0.03

# Shading: the eye's blur, and how much ink white has, in glyphs of the fonts' mean weight.
SHADINGS = {"shaded": (Blur(0.6, 2.2), 2.08), "shaded-colour": (Blur(1.1, 2.8), 1.95)}
# In colour the densest glyph, dimmed, fits nearly any tone best. So it costs to depart from a tone's own density.
DENSITY_POWER = 0.32  # of the tone; the ink's brightness gives the rest
DENSER_PRICE = 10
OTHER_DENSITY_PRICE = 0.35  # either way
FARTHEST_PRICED = 0.15  # so that an edge may still have the glyph of its shape
FONT_DOUBT = 2  # times a glyph's variance between fonts, which inks fitted to its mean would show as blotches
SHADE_NEAR_MISS = 0.05

# Painting
PAINT_BLUR = Blur(1.3, 2.2)
PAINT_MARGIN = (0, 2)
GRAIN = 0.011  # the share of a glyph's own pattern that counts as error; more gives fainter text
OVERUSED = {"g": 1.7, "_": 1.9, "L": 1.3}  # times the grain, or these three would fill half the picture
CONTRAST_BOOST = 1.25  # a stencil sees one cell, and would leave half of what lies across its border undone
PAINT_NEAR_MISS = 0.01


class Teacher(NamedTuple):
    metadata: Metadata
    # From a prepared picture to (rows, cols, glyphs), scaled so that a cost of 1 is a near miss.
    costs: Callable[[Array], Array]


@cache
def teacher(style: str, fonts: tuple[Path, ...]) -> Teacher:
    """It draws with each glyph's mean over those fonts, so that its choices look right in all of them."""
    if style == painted.ROLE:
        return _painting(fonts)
    return _shading(style, fonts) if style in SHADINGS else _lines(fonts)


def _lines(fonts: tuple[Path, ...]) -> Teacher:
    glyphs = np.mean([_strokes(font) for font in fonts], axis=0)
    for char, firmness in READ_AS_LEVEL.items():
        glyph = glyphs[PRINTABLE.index(char)]
        heights = glyph[0].sum(axis=1, keepdims=True) ** 2
        glyph[:] = np.multiply.outer([1, -DIRECTION_WEIGHT, 0], firmness * heights / heights.sum())
    by_char = {char: price for chars, price in PRICES.items() for char in chars}
    prices = np.array([by_char.get(char, LETTER_PRICE) for char in PRINTABLE], np.float32)
    fitter = Fitter(glyphs, LINE_BLURS, prices + INK_PRICE * glyphs[:, 0].sum((1, 2)))

    def costs(lines: Array) -> Array:
        target = _ink_and_direction(lines / np.float32(255), LINE_REACH)
        # A slanted line has fewer pixels for its length than a level one.
        straightness = np.abs(target[1]) / (np.hypot(target[1], target[2]) + 1e-3)
        return fitter.costs(LINE_WEIGHT * target / np.sqrt((1 + straightness) / 2)) / LINE_NEAR_MISS

    return Teacher(Metadata("lines", Geometry(CELL, (2, 2))), costs)


def _shading(style: str, fonts: tuple[Path, ...]) -> Teacher:
    blur, white_weight = SHADINGS[style]
    drawn = np.array([_ink(CELL, font) for font in fonts])
    glyphs = drawn.mean(axis=0)
    coverage = glyphs.mean(axis=(1, 2))
    white = white_weight * float(coverage.mean())
    geometry = Geometry(CELL, (0, 2))
    if style == "shaded":
        plain = Fitter(glyphs[:, None], [blur])
        return Teacher(Metadata(style, geometry), lambda shade: plain.costs(_target(shade, white)) / SHADE_NEAR_MISS)

    fitter = Fitter(glyphs[:, None], [blur], grain=FONT_DOUBT * _variance_between_fonts(drawn, blur))
    tones = coverage / white

    def costs(shade: Array) -> Array:
        grid = shade.shape[1] // CELL[0], shade.shape[0] // CELL[1]
        wanted = scale(shade, grid)[..., None] / np.float32(255)
        strengths = np.minimum(1, wanted / np.maximum(tones, 1e-3))
        excess = tones / tones.max() - np.minimum(1, wanted / tones.max()) ** DENSITY_POWER
        prices = DENSER_PRICE * wanted * np.maximum(excess, 0) ** 2
        prices += OTHER_DENSITY_PRICE * wanted**2 * np.minimum(np.abs(excess), FARTHEST_PRICED)
        return fitter.costs(_target(shade, white), (strengths, strengths), prices) / SHADE_NEAR_MISS

    return Teacher(Metadata(style, geometry, tones=_rounded(tones)), costs)


def _target(shade: Array, white: float) -> Array:
    target: Array = shade[None] / np.float32(255) * white
    return target


def _variance_between_fonts(drawn: Array, blur: Blur) -> Array:
    """Of each glyph as the eye sees it, leaving aside that one font is bolder than another."""
    evened = drawn / drawn.mean(axis=(1, 2, 3), keepdims=True) * drawn.mean()
    room = CELL[1]
    errors = np.pad(evened - drawn.mean(axis=0), ((0, 0), (0, 0), (room, room), (room, room)))
    seen = [[cv2.GaussianBlur(error, (0, 0), blur.across, None, blur.down) for error in font] for font in errors]
    variances: Array = np.square(seen).sum(axis=(2, 3)).mean(axis=0)
    return variances


def _painting(fonts: tuple[Path, ...]) -> Teacher:
    """A cell's mean is the background's to give. Its glyph, lighter or darker, is fitted to what that leaves."""
    glyphs = np.mean([_ink(CELL, font) for font in fonts], axis=0)
    coverage = glyphs.mean(axis=(1, 2))
    pattern = np.mean([_ink((2 * CELL[0], 2 * CELL[1]), font).var(axis=(1, 2)) for font in fonts], axis=0)
    grain = GRAIN * glyphs[0].size * pattern * np.array([OVERUSED.get(char, 1) for char in PRINTABLE], np.float32)
    fitter = Fitter((glyphs - coverage[:, None, None])[:, None], [PAINT_BLUR], grain=grain)
    stencils = fitter.stencils[:, 0] - fitter.stencils.mean(axis=(2, 3), keepdims=True)[:, 0]
    across, down = PAINT_MARGIN
    stencils = np.pad(CONTRAST_BOOST * stencils, ((0, 0), (down, down), (across, across))).reshape(len(glyphs), -1)

    def costs(luma: Array) -> Array:
        levels = luma / np.float32(255)
        means = scale(levels, (luma.shape[1] // CELL[0], luma.shape[0] // CELL[1]))
        detail = levels - means.repeat(CELL[0], axis=1).repeat(CELL[1], axis=0)
        below = means[..., None]
        above = 1 - below
        # Neither the ink nor the background can go beyond black or white.
        boldest = np.float32(painted.Painted.boldest / 255)
        lightest = np.minimum(above / (1 - coverage), below / (coverage + 1e-6)).clip(max=boldest)
        darkest = np.minimum(below / (1 - coverage), above / (coverage + 1e-6)).clip(max=boldest)
        return fitter.costs(detail[None], (-darkest, lightest)) / PAINT_NEAR_MISS

    geometry = Geometry(CELL, PAINT_MARGIN)
    metadata = Metadata(painted.ROLE, geometry, tones=_rounded(coverage), stencils=tuple(map(_rounded, stencils)))
    return Teacher(metadata, costs)


def _rounded(numbers: Array) -> tuple[float, ...]:
    return tuple(round(number, 4) for number in numbers.tolist())


def _ink(cell: Size, font: Path) -> Array:
    """From 0 to 1: (glyphs, height, width)."""
    return atlas(cell, font) / np.float32(255)


@cache
def _strokes(font: Path) -> Array:
    """Each glyph's ink and direction, as if its strokes were one pixel wide: (glyphs, 3, height, width)."""
    ink = _ink((CELL[0] * GLYPH_ZOOM, CELL[1] * GLYPH_ZOOM), font)
    bar = ink[PRINTABLE.index("|")]
    ink /= bar.sum(axis=1).max() / GLYPH_ZOOM
    room = 2 * GLYPH_ZOOM
    described = (_ink_and_direction(np.pad(glyph, room), GLYPH_REACH)[:, room:-room, room:-room] for glyph in ink)
    return np.array([[scale(channel, CELL) for channel in channels] for channels in described])


def _ink_and_direction(ink: Array, sigma: float) -> Array:
    """Ink, and ink times the cosine and the sine of twice its direction."""
    dy, dx = np.gradient(cv2.GaussianBlur(ink, (0, 0), 0.6 * sigma))
    products = (dx * dx - dy * dy, 2 * dx * dy, dx * dx + dy * dy)
    cos, sin, energy = (cv2.GaussianBlur(product, (0, 0), sigma) for product in products)
    directed = DIRECTION_WEIGHT * ink / (energy + 1e-6)
    return np.array([ink, directed * cos, directed * sin])
