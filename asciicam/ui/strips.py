"""A text frame as Textual's strips, for drawing through its compositor."""

from functools import lru_cache
from itertools import pairwise

import numpy as np
from rich.color import Color
from rich.segment import Segment
from rich.style import Style
from textual.strip import Strip

from asciicam.arrays import Array
from asciicam.render.ansi import SPACE

CACHED_STYLES = 8192  # about a large frame's worth of colours


def row_strip(glyphs: Array, colours: Array | None, base: Style) -> Strip:
    """One row of a frame. `base` gives the background, and the ink if there are no colours."""
    text = glyphs.tobytes().decode("ascii")
    inked = np.flatnonzero(glyphs != SPACE)
    if colours is None or not len(inked):
        return Strip([Segment(text, base)], len(text))
    # A space shows no ink, so it joins the segment before it.
    inks = colours[inked]
    changes = np.flatnonzero((inks[1:] != inks[:-1]).any(axis=1)) + 1
    bounds = [0, *inked[changes].tolist(), len(text)]
    segment_inks = inks[[0, *changes]].tolist()
    segments = [
        Segment(text[start:end], _inked(base, *ink))
        for (start, end), ink in zip(pairwise(bounds), segment_inks, strict=True)
    ]
    return Strip(segments, len(text))


@lru_cache(CACHED_STYLES)
def _inked(base: Style, red: int, green: int, blue: int) -> Style:
    return Style.from_color(Color.from_rgb(red, green, blue), base.bgcolor)
