"""Captions as pixels: white on a black box, at a size that owes nothing to the cells."""

import math
import unicodedata
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFont, features

from asciicam.arrays import Array, Size
from asciicam.outputs.captions import caption_band, caption_lines
from asciicam.outputs.raster import installed
from asciicam.outputs.raster.fonts import CAPTION_FONT, MEASURED_SIZE, lacking
from asciicam.sources.subtitles.markup import RIGHT_TO_LEFT

# An em is a share of the picture's height, or of its width if that is less.
EMS_HIGH = 20
EMS_WIDE = 26
SMALLEST_EM = 10  # pixels
LINE_HEIGHT = 1.3  # ems
MARGIN = 0.4  # ems, beside the text and under the box


class CaptionBox(NamedTuple):
    """Its sides and its place are even, as chroma wants them."""

    ink: Array  # uint8, (height, width)
    top: int
    left: int

    def place(self, shrink: int = 1) -> tuple[slice, slice]:
        """In a plane that is so many times smaller than the picture."""
        height, width = self.ink.shape
        rows = slice(self.top // shrink, (self.top + height) // shrink)
        return rows, slice(self.left // shrink, (self.left + width) // shrink)


@lru_cache(maxsize=4)
def caption_box(caption: str, size: Size, font: Path) -> CaptionBox | None:
    """For the bottom of a picture of that size."""
    width, height = size
    em = max(SMALLEST_EM, round(min(height / EMS_HIGH, width / EMS_WIDE)))
    margin, line_height = round(MARGIN * em), round(LINE_HEIGHT * em)
    best, _ = _best_font(caption, font)
    cell_width = em * best.getlength("0") / MEASURED_SIZE  # about the mean, in a font that is not monospace
    room = int((width - 2 * margin) / cell_width), (height - margin) // line_height
    lines = [line.strip() for line in caption_band(caption, room)] if min(room) > 0 else []
    if not lines:
        return None
    face = best.font_variant(size=em)
    box_width = min(math.ceil(max(map(face.getlength, lines))) + 2 * margin, width)
    box = Image.new("L", (_even(box_width), _even(len(lines) * line_height)))
    for index, line in enumerate(lines):
        ImageDraw.Draw(box).text((box.width / 2, (index + 0.5) * line_height), line, 255, face, anchor="mm")
    return CaptionBox(np.asarray(box), _even(height - margin - box.height), _even((width - box.width) // 2))


def shortfall(caption: str, font: Path) -> str | None:
    """Why that caption cannot be drawn as it is written, in words."""
    _, missing = _best_font(caption, font)
    if missing:
        return f"the font lacks some of the subtitles' characters, such as {missing[0]}; install another, or use --font"
    if not features.check("raqm") and any(unicodedata.bidirectional(char) in RIGHT_TO_LEFT for char in caption):
        return "right-to-left subtitles are drawn backwards without the FriBiDi library; install it"
    return None


@lru_cache(maxsize=16)
def _best_font(caption: str, font: Path) -> tuple[ImageFont.FreeTypeFont, list[str]]:
    """The font to use, and the characters that it lacks. The bundled one shows each of those as a box."""
    written = dict.fromkeys("".join(caption_lines(caption, 2 * len(caption))))
    visible = [char for char in written if char.isprintable()]
    own, bundled = (ImageFont.truetype(path, MEASURED_SIZE) for path in (font, CAPTION_FONT))
    shortfalls: dict[ImageFont.FreeTypeFont, list[str]] = {bundled: []}  # first, so that it wins a tie
    for face in chain([own, bundled], installed.candidates(visible)):
        shortfalls[face] = lacking(face, visible)
        if not shortfalls[face]:
            return face, []
    return min(shortfalls.items(), key=lambda pair: len(pair[1]))


def _even(pixels: int) -> int:
    return pixels - pixels % 2
