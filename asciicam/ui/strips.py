"""A text frame as Textual's strips, for drawing through its compositor."""

from functools import lru_cache
from itertools import pairwise

import numpy as np
from rich.color import Color
from rich.segment import Segment
from rich.style import Style
from textual.strip import Strip

from asciicam.arrays import Array
from asciicam.render.text.ansi import SPACE
from asciicam.render.text.frame import TextFrame

CACHED_STYLES = 8192  # about a large frame's worth of colours
OWN = -1  # in place of a colour: the widget's


def row_strip(frame: TextFrame, y: int, base: Style) -> Strip:
    """One row. `base` gives the ink and the background wherever the frame has none."""
    glyphs = frame.glyphs[y]
    text = glyphs.tobytes().decode("ascii")
    inks = np.full(len(text), OWN)
    backgrounds = np.full(len(text), OWN)
    if frame.colours is not None:
        # A space shows no ink, so it takes that of the character before it, and joins its segment.
        last_inked = np.maximum.accumulate(np.where(glyphs != SPACE, np.arange(len(text)), 0))
        inks = _packed(frame.colours[y])[last_inked]
    if frame.backgrounds is not None:
        backgrounds = np.where(frame.backgrounds[y, :, 3], _packed(frame.backgrounds[y]), OWN)
    changes = np.flatnonzero(np.diff(inks) | np.diff(backgrounds)) + 1
    starts = [0, *changes.tolist()]
    runs = zip(pairwise([*starts, len(text)]), inks[starts].tolist(), backgrounds[starts].tolist(), strict=True)
    segments = [Segment(text[start:end], _style(base, ink, background)) for (start, end), ink, background in runs]
    return Strip(segments, len(text))


def _packed(colours: Array) -> Array:
    """As 0xRRGGBB."""
    packed: Array = colours[:, :3] @ (1 << 16, 1 << 8, 1)
    return packed


@lru_cache(CACHED_STYLES)
def _style(base: Style, ink: int, background: int) -> Style:
    return Style.from_color(_colour(ink) or base.color, _colour(background) or base.bgcolor)


def _colour(packed: int) -> Color | None:
    return None if packed == OWN else Color.from_rgb(*packed.to_bytes(3))
