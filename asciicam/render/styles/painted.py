"""Each cell has the picture's own colour, and a character, lighter or darker than its background, for the detail."""

from typing import Any

import cv2
import numpy as np

from asciicam.arrays import Array, Size
from asciicam.image import scale
from asciicam.inference.batches import Progress
from asciicam.render.networks.classifier import Classifier
from asciicam.render.settings import Settings
from asciicam.render.styles import ink
from asciicam.render.styles.alphabets import Alphabet, Blocks, Letters, block_masks
from asciicam.render.styles.style import Choices, Held, Lighting, Loader, Prepared, Style
from asciicam.render.text import palette
from asciicam.render.text.cells import UNSEEN_IN_BACKGROUND, Cells

ROLE = "painted"

# In levels
FLAT = 4  # between a cell's lightest and darkest pixels; it gets a space
# Between an ink and its background. Fainter is not worth sending, or is lost among few colours.
FAINTEST = {"truecolor": 6, "256": 20, "16": 40}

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
    boldest = 170  # levels between an ink and its background

    @classmethod
    def suiting(cls, settings: Settings) -> type[Style]:
        return PaintedInBlocks if settings.unicode else cls

    def __init__(self, settings: Settings, load: Loader) -> None:
        self._use(settings, self._alphabet(settings, load))
        self._stencils = self.alphabet.stencils * np.float32(DETAIL_STEP**settings.detail)
        self._coverage = self.alphabet.tones / (2 if settings.spaced else 1)
        self._densest = int(np.argmax(self._coverage * self.alphabet.allowed))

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
        return Choices(glyphs * visible, contrasts.clip(-self.boldest, self.boldest) * visible)

    def colour(self, choices: Choices, held: Held) -> Cells:
        glyphs, contrasts = choices
        assert held.colours is not None and contrasts is not None
        on_paper = self.settings.theme.on_paper
        colours = scale(held.colours, held.grid)
        if held.opacity is None:
            means = ink.with_luma(colours, scale(held.luma, held.grid))
        else:
            means = ink.faded(colours, held.opacity, on_paper)
        glyphs, inks, grounds = self._paints(glyphs, contrasts, means, held.colours)
        if held.opacity is None:
            return Cells(self._codes.take(glyphs), inks, ink.opaque(grounds))
        # What is opaque counts as lighter than what is not, so a darker glyph would draw the hole.
        outline = np.where(contrasts > 0, choices.glyphs, self._densest * (held.opacity >= ink.HALF_OPAQUE))
        clear = held.opacity < PAINTED_FROM
        glyphs = np.where(clear, outline, glyphs)
        return ink.cleared(Cells(self._codes.take(glyphs), inks, ink.opaque(grounds)), clear, colours, on_paper)

    def _alphabet(self, settings: Settings, load: Loader) -> Alphabet:
        return Letters(load(Classifier, ROLE), settings)

    def _paints(self, glyphs: Array, contrasts: Array, means: Array, colours: Array) -> tuple[Array, Array, Array]:
        """The glyphs, with inks and backgrounds that mix to those means."""
        inks, grounds = _either_side(means, contrasts, self._coverage.take(glyphs))
        if self.settings.color != "truecolor":
            glyphs, inks = self._mixed(glyphs, inks, grounds)
        return glyphs, inks, grounds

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


class PaintedInBlocks(Painted):
    """A block is large enough to have a hue of its own, so colours are taken for each quarter of a cell."""

    boldest = 255
    unseen_in_ink = UNSEEN_IN_BACKGROUND

    def plane_sizes(self, grid: Size, picture: Size) -> tuple[Size, Size | None]:
        cols, rows = grid
        return self.geometry.pixels(grid), (2 * cols, 2 * rows)

    def _alphabet(self, settings: Settings, load: Loader) -> Alphabet:
        return Blocks(settings)

    def _paints(self, glyphs: Array, contrasts: Array, means: Array, colours: Array) -> tuple[Array, Array, Array]:
        steps = _hue_steps(colours, glyphs) + ink.in_each_channel(contrasts)
        rise = steps * ink.in_each_channel(1 - self._coverage.take(glyphs))
        return glyphs, cv2.add(means, rise, dtype=cv2.CV_8U), cv2.add(means, rise - steps, dtype=cv2.CV_8U)


STYLE = Painted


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


def _hue_steps(quarters: Array, blocks: Array) -> Array:
    """How each block's colour differs from its background's, apart from brightness. `quarters` are those of cells."""
    masks = block_masks((2, 2))
    coverage = masks.mean(axis=1, keepdims=True)
    weights = (masks - coverage) / np.maximum(4 * coverage * (1 - coverage), np.float32(1e-6))
    chosen = weights.take(blocks, axis=0)
    steps: Any = sum(chosen[..., 2 * y + x, None] * quarters[y::2, x::2] for y in (0, 1) for x in (0, 1))
    hues: Array = steps - ink.in_each_channel(cv2.cvtColor(steps, cv2.COLOR_RGB2GRAY))
    return hues
