"""Line art, inked over the picture's own colours."""

import cv2
import numpy as np

from asciicam.render.image import scale
from asciicam.render.styles import ink
from asciicam.render.styles.lines import Lines
from asciicam.render.styles.style import Choices, Held
from asciicam.render.text import palette
from asciicam.render.text.cells import Cells

# Colours are averaged with those nearby that are alike, which flattens a surface and keeps its border.
FLATTENING_REACH = 2  # cells to each side, and half cells up and down
FLATTENING_LEVELS = 70  # of difference, summed over the channels
SATURATION = 1.25
GAMMA = 0.75  # lifts the shadows, so that most of the picture takes the dark pen
_LIFT = (255 * np.linspace(0, 1, 256) ** GAMMA).round().astype(np.uint8)

DARK_PEN = (0, 0, 0)
LIGHT_PEN = (255, 255, 255)
DARKEST_UNDER_DARK_PEN = 90  # luma
_PENS = np.array([DARK_PEN, LIGHT_PEN], np.uint8)


class Comic(Lines):
    WITHOUT_COLOUR = "lines"
    fades = False  # a faint line would be lost on a colour

    def colour(self, choices: Choices, held: Held) -> Cells:
        assert held.colours is not None
        flattened = cv2.bilateralFilter(held.colours, 2 * FLATTENING_REACH + 1, FLATTENING_LEVELS, FLATTENING_REACH)
        grounds = cv2.LUT(ink.saturated(scale(flattened, held.grid), SATURATION), _LIFT)
        if held.opacity is not None:
            grounds = ink.faded(grounds, held.opacity, self.settings.theme.on_paper)
        shown = grounds if self.settings.color == "truecolor" else palette.shown(grounds, self.settings.color)
        is_dark = cv2.cvtColor(shown, cv2.COLOR_RGB2GRAY) < DARKEST_UNDER_DARK_PEN
        cells = Cells(self._codes.take(choices.glyphs), _PENS.take(is_dark.view(np.uint8), axis=0), ink.opaque(grounds))
        if held.opacity is None:
            return cells
        return ink.cleared(
            cells, held.opacity < ink.HALF_OPAQUE, scale(held.colours, held.grid), self.settings.theme.on_paper
        )


STYLE = Comic
