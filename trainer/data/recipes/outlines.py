"""The published recipe's data: the Canny outline of every printable character in every font."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from asciicam.arrays import Array
from asciicam.options import PRINTABLE
from asciicam.render.networks.metadata import Metadata
from asciicam.render.networks.tiles import Geometry
from trainer.data import fonts
from trainer.data.dataset import Dataset, Description, Examples

SIDE = 100
MARGIN = 5
# A network that knows only letters draws best from a square around each cell.
DRAWING = Metadata("lines", Geometry(cell=(12, 24), margin=(6, 0)))


def outline(glyph: Array) -> Array:
    return cv2.Canny(glyph, 100, 200)


def build(paths: list[Path], seed: int) -> Dataset:
    counts: Counter[str] = Counter()

    def examples() -> Iterator[Examples]:
        for font in fonts.usable(paths, SIDE, MARGIN, counts):
            tiles = np.array([outline(glyph) for glyph in font.glyphs[font.present]])
            yield Examples(tiles, np.flatnonzero(font.present), font.family)
        about.counts = dict(counts)

    about = Description("outlines", list(PRINTABLE), (SIDE, SIDE), seed, binary=True, drawing=DRAWING.encode())
    return Dataset.write(about, examples())
