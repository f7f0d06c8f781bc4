"""Shading: as much ink in each part of a cell as the picture has light there, or on paper, darkness."""

from typing import NamedTuple

import cv2
import numpy as np

from asciicam.arrays import Array, Size
from asciicam.image import scale, shrink
from asciicam.inference.batches import Progress
from asciicam.render.networks.classifier import Classifier
from asciicam.render.networks.tiles import Geometry
from asciicam.render.settings import Settings
from asciicam.render.styles import ink
from asciicam.render.styles.alphabets import Braille, Letters
from asciicam.render.styles.style import Choices, Held, Lighting, Loader, Prepared, Style
from asciicam.render.temporal.exposure import Exposure, quantiles
from asciicam.render.text.cells import Cells

# Exposure
CLIPPED = 0.01  # of the picture, at each end of its range
NARROWEST_RANGE = 64  # stretching less than this to full contrast would show mostly noise
BLACK_SLACK = 0.04  # of the range, by which these may wander before they are followed
RANGE_SLACK = 0.06

# Tone
SHADED_CELL = Geometry((4, 8), (0, 0))  # the curves are for this many pixels, which is more than braille has dots
DETAIL_STEP = 1.3  # times the sharpening
LIGHTING_REACH = 32  # parts of the picture's width, over one of which its lighting is averaged
DIMMING = 0.4  # of highlights, beside the lifting of shadows; more would flatten the picture
TOE = 4  # the most by which the darkest tones are lifted
SPACES_TONE = 1e-3  # so that it can be divided by
INVISIBLE = 8  # a tone below this is left blank

# A followed face, whose features would be lost in the few tones that it has of the whole picture's
FACE_TONE = 155
FACE_DEVIATION = 72
MOST_FACE_GAIN = 3
FACE_FEATHER = 0.25  # of its radius

# Redrawing
TOLERANCE = 12  # levels by which a tone may move before a calm picture is drawn again there
CALM = 0.2  # with more motion than this, finding the unchanged cells costs more than it saves


class Curve(NamedTuple):
    middle: float  # where mid-grey lands, from 0 to 1
    contrast: float
    sharpen: float  # boost for features about a cell in size
    even_out: float  # how much of the lighting across the picture is removed, as for a backlit face


# One colour has only some twenty tones, and needs more contrast than colour does to show the same face.
CURVES = {
    "shaded": Curve(middle=0.42, contrast=1.05, sharpen=1.4, even_out=0.35),
    "shaded-colour": Curve(middle=0.432, contrast=0.72, sharpen=1.3, even_out=0.22),
}


class Shaded(Style):
    ROLES = tuple(CURVES)

    def __init__(self, settings: Settings, load: Loader) -> None:
        # Sixteen colours have too few levels to carry tone, so there the glyphs carry it alone.
        # A one-colour network can draw in colour, but a colour one has no tones without it.
        roles = ("shaded-colour", "shaded") if settings.color in ("truecolor", "256") else ("shaded",)
        alphabet = Braille(roles[0], settings) if settings.unicode else Letters(load(Classifier, *roles), settings)
        self._use(settings, alphabet)
        self.inverts = settings.theme.on_paper
        self._glyph_tones = np.maximum(alphabet.tones, np.float32(SPACES_TONE))
        self.tones_in_colour = len(self._glyph_tones) > 0

    def plane_sizes(self, grid: Size, picture: Size) -> tuple[Size, Size | None]:
        luma, colours = super().plane_sizes(grid, picture)
        return (SHADED_CELL.pixels(grid) if self.settings.unicode else luma), colours

    def meter(self, held: Held, exposure: Exposure) -> Lighting:
        return _black_and_range(shrink(held.luma, 4), exposure)

    def prepare(self, held: Held, lighting: Lighting) -> Prepared:
        black, span = lighting
        tones = _shade(held.luma, black, span, CURVES[self.alphabet.role], self.settings.detail)
        for face in held.faces:
            _bring_out(tones, face.bounds * np.divide(tones.shape[::-1], held.grid))
        return Prepared(scale(tones, self.geometry.pixels(held.grid)) if self.settings.unicode else tones)

    def outdated(self, new: Prepared, old: Prepared, held: Held, relit: bool) -> Array | None:
        if held.motion >= CALM:
            return None
        return self.geometry.touched((cv2.absdiff(new.plane, old.plane) > TOLERANCE).view(np.uint8))

    def choose(self, prepared: Prepared, cells: Array, progress: Progress) -> Choices:
        glyphs = self._classify_marked(prepared.plane, cells, progress)
        if not self.tones_in_colour:
            return Choices(glyphs)
        rows, cols = cells.shape
        tones = scale(prepared.plane, (cols, rows))
        return Choices(glyphs * (tones >= INVISIBLE), tones)

    def colour(self, choices: Choices, held: Held) -> Cells:
        assert held.colours is not None
        glyphs, tones = choices
        if tones is None:
            inks = ink.legible(held.colours, self.settings.theme.on_paper)
        else:
            inks = ink.toned(held.colours, tones, self._glyph_tones.take(glyphs), self.settings.theme.on_paper)
        return Cells(self._codes.take(glyphs), inks)


STYLE = Shaded


def _shade(luma: Array, black: float, span: float, curve: Curve, detail: int) -> Array:
    """0 for no ink to 255 for the most."""
    height, width = luma.shape
    small = shrink(luma, 4)
    grey = black + span / 2
    gain = 255 * curve.contrast / span
    sharpen = curve.sharpen * DETAIL_STEP**detail

    # Sharpening and evening out each take a blurred picture away, so the two are mixed while they are small.
    nearby = cv2.GaussianBlur(small, (5, 5), 0)
    lighting = _lighting(small, max(3, width // LIGHTING_REACH | 1), grey)
    removed = sharpen + curve.even_out
    base = cv2.addWeighted(nearby, sharpen / removed, lighting, curve.even_out / removed, 0)
    offset = 255 * curve.middle - gain * (1 - curve.even_out) * grey
    tones = cv2.addWeighted(luma, gain * (1 + sharpen), cv2.resize(base, (width, height)), -gain * removed, offset)

    # Evening out the light would put ink on what is truly black.
    toe = TOE * 255 / span
    return cv2.min(tones, cv2.addWeighted(luma, toe, luma, 0, -toe * black))


def _bring_out(tones: Array, bounds: Array) -> None:
    """Spreads the tones within the oval of those corners."""
    (left, top), (right, bottom) = bounds.clip(0, tones.shape[::-1]).astype(int)
    across, down = np.meshgrid(np.arange(left, right), np.arange(top, bottom), sparse=True)
    (x, y), (width, height) = bounds.mean(axis=0), bounds[1] - bounds[0]
    weight = ((1 - 2 * np.hypot((across - x) / width, (down - y) / height)) / FACE_FEATHER).clip(0, 1)
    face = tones[top:bottom, left:right]
    if (middle := face[weight == 1]).size:
        gain = min(max(FACE_DEVIATION / (middle.std() + 1), 1), MOST_FACE_GAIN)
        spread = ((face - middle.mean()) * gain + FACE_TONE).clip(0, 255)
        face[:] = np.where(face > 0, face + weight * (spread - face), 0)


def _black_and_range(luma: Array, exposure: Exposure) -> tuple[float, float]:
    dark, light = quantiles(luma, CLIPPED, 1 - CLIPPED)
    # A flat picture keeps its brightness: the range grows towards black and white in proportion.
    missing = max(0, NARROWEST_RANGE - (light - dark))
    black = dark - missing * dark / (255 - NARROWEST_RANGE + missing)
    span = light - dark + missing
    return exposure.follow("black", black, BLACK_SLACK * span), exposure.follow("span", span, RANGE_SLACK * span)


def _lighting(luma: Array, reach: int, grey: float) -> Array:
    lighting = cv2.blur(cv2.blur(luma, (reach, reach)), (reach, reach))
    return cv2.min(lighting, cv2.convertScaleAbs(lighting, alpha=DIMMING, beta=(1 - DIMMING) * grey))
