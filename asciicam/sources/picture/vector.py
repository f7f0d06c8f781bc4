"""An SVG as an image, drawn as finely as can be done in good time."""

import io
import re
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from time import monotonic

import numpy as np
from PIL import Image

from asciicam.arrays import Array, Size
from asciicam.errors import AsciicamError, Notify
from asciicam.image import WHOLE, ArrayImage, Planes, Window
from asciicam.isolation import Aborted, isolated
from asciicam.options import MAX_ZOOM
from asciicam.sources import probe
from asciicam.sources.io.content import Content
from asciicam.sources.picture import resvg
from asciicam.sources.source import surplus

SIDE = 2000  # pixels on the longer side, whatever size it states
# A filter's time grows with the square of the side, and that of a spread shadow with its fourth power.
FILTERED_SIDES = (125, 250, 500, 1000)
LEAST_GROWTH = 4  # of the time, from one of those to the next
MAX_SECONDS = 10
SPARE_SECONDS = 1.0  # that a finer drawing is worth
MAX_BYTES = 4_000_000_000
FILTER = re.compile(rb"filter\s*[=:]")  # as an attribute or in a style


@dataclass(frozen=True)
class VectorImage(ArrayImage):
    """Its pixels are those of the whole. A window that has too few of them is drawn by itself."""

    svg: bytes = field(default=b"", repr=False)
    patience: float = SPARE_SECONDS  # for such a window

    @property
    def resolution(self) -> Size:
        return self.size[0] * MAX_ZOOM, self.size[1] * MAX_ZOOM

    def planes(self, detail: Size, grid: Size | None, window: Window = WHOLE) -> Planes:
        if window != WHOLE and surplus(self.pixels.shape[1::-1], detail, window) < 1:
            (left, top), (right, bottom) = window.corners(self.size).tolist()
            part = resvg.Part(self.size, (left, top, right - left, bottom - top))
            with suppress(ValueError, Aborted):  # resvg gives up on what is too large for it
                drawn = _drawn(self.svg, detail, self.patience, part)
                return ArrayImage(_pixels(drawn)).planes(detail, grid)
        return super().planes(detail, grid, window)


def draw_svg(content: Content, notify: Notify) -> VectorImage:
    svg = probe.whole_text(content)
    has_filter = FILTER.search(svg.replace(b"\0", b""))  # also in UTF-16
    side, *finer_sides = FILTERED_SIDES if has_filter else (SIDE,)
    began = monotonic()
    try:
        drawn = _drawn(svg, (side, side), MAX_SECONDS)
    except (ValueError, Aborted) as error:
        raise AsciicamError(f"{content.name} is an SVG that cannot be drawn ({error}); correct or export it") from None
    # Starting, parsing and loading fonts take as long at any size.
    overhead = monotonic() - began
    patience = min(2 * overhead + SPARE_SECONDS, MAX_SECONDS)
    with suppress(ValueError, Aborted):
        for finer in finer_sides:
            attempted = monotonic()
            drawn = _drawn(svg, (finer, finer), patience)
            side = finer
            if (monotonic() - attempted - overhead) * LEAST_GROWTH > SPARE_SECONDS or monotonic() - began > MAX_SECONDS:
                break
    if drawn.unlinked:
        notify(f"{content.name} links to other files, which are left out; embed them to have them drawn")
    pixels = _pixels(drawn)
    height, width = (length * SIDE // side for length in pixels.shape[:2])
    return VectorImage(pixels, (width, height), svg, patience)


def _drawn(svg: bytes, box: Size, seconds: float, part: resvg.Part | None = None) -> resvg.Drawn:
    return isolated(partial(resvg.draw, svg, box, part), seconds, MAX_BYTES)


def _pixels(drawn: resvg.Drawn) -> Array:
    return np.asarray(Image.open(io.BytesIO(drawn.png), formats=["PNG"]).convert("RGBA"))
