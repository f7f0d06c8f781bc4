"""Line art in light ink, over the picture at half its brightness."""

import cv2
import numpy as np

from asciicam.arrays import Array
from asciicam.render.styles import ink
from asciicam.render.styles.comic import Comic
from asciicam.render.styles.style import Choices, Held
from asciicam.render.text import palette
from asciicam.render.text.ansi import SPACE
from asciicam.render.text.cells import Cells

SHARPENING = 0.8
SATURATION = 1.05
BRIGHTEST_GROUND = 140
# White ink has a contrast of 4.5 with this share of its light. Over more, VS Code's terminal would turn it black.
MOST_LIGHT_UNDER_INK = 0.175
SCREEN_GAMMA = 2.2
GAMMA = 0.9  # keeps the shadows apart
_DIMMED = (BRIGHTEST_GROUND * np.linspace(0, 1, 256) ** GAMMA).round().astype(np.uint8)
# Of white in an ink. Over greys, the inks have all the colour that there is.
PALING = {"truecolor": 0.6, "256": 0.3, "16": 0}


class Glow(Comic):
    def colour(self, choices: Choices, held: Held) -> Cells:
        cells = super().colour(choices, held)
        assert cells.backgrounds is not None
        light = palette.luminance(cv2.cvtColor(cells.backgrounds, cv2.COLOR_RGBA2RGB))
        rows, cols = np.nonzero((light > MOST_LIGHT_UNDER_INK) & (cells.glyphs != SPACE))
        dimming = (MOST_LIGHT_UNDER_INK / light[rows, cols, None]) ** (1 / SCREEN_GAMMA)
        cells.backgrounds[rows, cols, :3] = cells.backgrounds[rows, cols, :3] * dimming
        return cells

    def _tinted(self, cells: Cells, tint: str) -> Cells:
        tinted = super()._tinted(cells, tint)
        return tinted if self.settings.color == "truecolor" else tinted._replace(backgrounds=cells.backgrounds)

    def _paints(self, colours: Array) -> tuple[Array, Array]:
        depth = self.settings.color
        # Short of full colour, a terminal has no dark tints.
        saturation = SATURATION if depth == "truecolor" else 0
        grounds = cv2.LUT(ink.saturated(ink.sharpened(colours, SHARPENING), saturation), _DIMMED)
        inks = cv2.convertScaleAbs(ink.legible(colours, False), alpha=1 - PALING[depth], beta=255 * PALING[depth])
        return inks, grounds


STYLE = Glow
