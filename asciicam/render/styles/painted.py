"""Each cell has the picture's own colour, and a character, lighter or darker than its background, for the detail."""

import cv2
import numpy as np

from asciicam.arrays import Array
from asciicam.inference.batches import Progress
from asciicam.render.image import scale
from asciicam.render.networks.classifier import Classifier
from asciicam.render.settings import Settings
from asciicam.render.styles import ink
from asciicam.render.styles.style import Choices, Held, Lighting, Loader, Prepared, Style
from asciicam.render.text import palette
from asciicam.render.text.cells import Cells

ROLE = "painted"

# In levels
FLAT = 4  # between a cell's lightest and darkest pixels; it gets a space
# Between an ink and its background. Fainter is not worth sending, or is lost among few colours.
FAINTEST = {"truecolor": 6, "256": 20, "16": 40}
BOLDEST = 170

PAINTED_FROM = 200  # opacity; a thin stroke is better off as a glyph on the terminal's own background
DETAIL_STEP = 1.15  # times the contrast
HUE_SHARE = 0.6  # of an ink's contrast that lightens or darkens the cell's own hue; the rest is grey
NEARLY_BLACK = 8  # levels; the hue of anything darker is noise

# How much of a background's distance from the palette is made up for in the ink. All of it would be gaudy.
MIXING = {"256": 0.6, "16": 0.6}


class Painted(Style):
    ROLES = (ROLE,)
    WITHOUT_COLOUR = "shaded"
    tones_in_colour = True

    def __init__(self, settings: Settings, load: Loader) -> None:
        self._use(settings, load(Classifier, ROLE))
        metadata = self.classifier.metadata
        self._stencils = np.array(metadata.stencils, np.float32) * np.float32(DETAIL_STEP**settings.detail)
        self._coverage = np.array(metadata.tones, np.float32) / (2 if settings.spaced else 1)
        self._densest = int(np.argmax(self._coverage * self._allowed))

    def prepare(self, held: Held, lighting: Lighting) -> Prepared:
        return Prepared(held.luma)

    def outdated(self, new: Prepared, old: Prepared, held: Held, relit: bool) -> Array | None:
        return None if held.changed.all() else held.changed

    def choose(self, prepared: Prepared, cells: Array, progress: Progress) -> Choices:
        """The strengths are contrasts: by how many levels each ink is lighter than its background."""
        asked = cells & (self.geometry.spread(prepared.plane) > FLAT)
        tiles = self.geometry.slice(prepared.plane, asked)
        glyphs = self._classify(tiles, asked, progress)
        stencils = self._stencils.take(glyphs[asked], axis=0)
        contrasts = np.zeros(asked.shape, np.float32)
        contrasts[asked] = np.einsum("ij,ij->i", tiles.reshape(stencils.shape).astype(np.float32), stencils)
        visible = np.abs(contrasts) >= FAINTEST[self.settings.color]
        return Choices(glyphs * visible, contrasts.clip(-BOLDEST, BOLDEST) * visible)

    def colour(self, choices: Choices, held: Held) -> Cells:
        glyphs, contrasts = choices
        assert held.colours is not None and contrasts is not None
        on_paper = self.settings.theme.on_paper
        if held.opacity is None:
            means = _with_luma(held.colours, scale(held.luma, held.grid))
        else:
            means = ink.faded(held.colours, held.opacity, on_paper)
        inks, grounds = _either_side(means, contrasts, self._coverage.take(glyphs))
        if self.settings.color != "truecolor":
            glyphs, inks = self._mixed(glyphs, inks, grounds)
        if held.opacity is None:
            return Cells(self._codes.take(glyphs), inks, ink.opaque(grounds))
        # What is opaque counts as lighter than what is not, so a darker glyph would draw the hole.
        outline = np.where(contrasts > 0, choices.glyphs, self._densest * (held.opacity >= ink.HALF_OPAQUE))
        clear = held.opacity < PAINTED_FROM
        glyphs = np.where(clear, outline, glyphs)
        return ink.cleared(Cells(self._codes.take(glyphs), inks, ink.opaque(grounds)), clear, held.colours, on_paper)

    def _mixed(self, glyphs: Array, inks: Array, grounds: Array) -> tuple[Array, Array]:
        """With few colours, each ink makes up for what its background lacks, and a flat cell needs a glyph for that."""
        depth = self.settings.color
        shown = palette.shown(grounds, depth)
        glyphs = np.where(glyphs, glyphs, self._densest)
        coverage = self._coverage.take(glyphs)
        leverage = ink.in_each_channel(MIXING[depth] * (1 - coverage) / coverage)
        inks = cv2.add(inks, cv2.subtract(grounds, shown, dtype=cv2.CV_32F) * leverage, dtype=cv2.CV_8U)
        shows = palette.nearest(inks, depth) != palette.nearest(grounds, depth)
        return glyphs * shows, inks


STYLE = Painted


def _with_luma(colours: Array, luma: Array) -> Array:
    """Colours come from a few samples of a cell, and luma from all its pixels."""
    error = cv2.subtract(luma, cv2.cvtColor(colours, cv2.COLOR_RGB2GRAY), dtype=cv2.CV_32F)
    return cv2.add(colours, ink.in_each_channel(error), dtype=cv2.CV_8U)


def _either_side(means: Array, contrasts: Array, coverage: Array) -> tuple[Array, Array]:
    """Inks and backgrounds that differ by those contrasts, or as much as they can, and mix to those means."""
    colours = means.astype(np.float32)
    luma = cv2.cvtColor(colours, cv2.COLOR_RGB2GRAY) + NEARLY_BLACK
    rise = contrasts * (1 - coverage)
    gain = HUE_SHARE * rise / luma
    grey = (1 - HUE_SHARE) * rise + NEARLY_BLACK * gain
    inks = ink.relit(colours, 1 + gain, grey)
    # From the ink as it came out, which may have met black or white.
    fall = (inks - colours) * ink.in_each_channel(coverage / (1 - coverage))
    return inks, cv2.subtract(colours, fall, dtype=cv2.CV_8U)
