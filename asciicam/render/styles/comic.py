"""Line art, inked over the picture's own colours."""

import cv2
import numpy as np

from asciicam.arrays import Array
from asciicam.image import scale
from asciicam.render.styles import ink
from asciicam.render.styles.lines import Lines
from asciicam.render.styles.style import Choices, Held
from asciicam.render.text import palette
from asciicam.render.text.cells import Cells

SHARPENING = 0.5
SATURATION = 1.2
# It lifts the shadows: for the dark pen, and further for a palette, which has no dark tints.
GAMMAS = {"truecolor": 0.85, "256": 0.75, "16": 0.85}
_LIFTS = {depth: (255 * np.linspace(0, 1, 256) ** gamma).round().astype(np.uint8) for depth, gamma in GAMMAS.items()}

# Black and white both have a contrast of over 4.5 with this share of white's light, so no terminal recolours a pen.
DARKEST_UNDER_DARK_PEN = 0.179
_PENS = np.array([(0, 0, 0), (255, 255, 255)], np.uint8)


class Comic(Lines):
    WITHOUT_COLOUR = "lines"
    fades = False  # a faint line would be lost on a colour

    def colour(self, choices: Choices, held: Held) -> Cells:
        assert held.colours is not None
        on_paper = self.settings.theme.on_paper
        colours = scale(held.colours, held.grid)
        inks, grounds = self._paints(colours)
        if held.opacity is None:
            return Cells(self._codes.take(choices.glyphs), inks, ink.opaque(grounds))
        cells = Cells(self._codes.take(choices.glyphs), inks, ink.opaque(ink.faded(grounds, held.opacity, on_paper)))
        return ink.cleared(cells, held.opacity < ink.HALF_OPAQUE, colours, on_paper)

    def _paints(self, colours: Array) -> tuple[Array, Array]:
        """Each cell's ink and ground."""
        grounds = cv2.LUT(ink.saturated(ink.sharpened(colours, SHARPENING), SATURATION), _LIFTS[self.settings.color])
        shown = grounds if self.settings.color == "truecolor" else palette.shown(grounds, self.settings.color)
        is_dark = palette.luminance(shown) < DARKEST_UNDER_DARK_PEN
        return _PENS.take(is_dark.view(np.uint8), axis=0), grounds


STYLE = Comic
