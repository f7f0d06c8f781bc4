"""The font task: small, distorted letters and digits, labelled with the font that drew them."""

import itertools
import string
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from asciicam.errors import AsciicamError
from asciicam.options import PRINTABLE
from trainer.data import fonts
from trainer.data.dataset import Dataset, Description, Examples
from trainer.training.batches import distort

FONTS = 13
SIDE = 32


def build(paths: list[Path], count: int, seed: int, letters: str = string.ascii_letters + string.digits) -> Dataset:
    """`count` pictures of each font. Fonts are taken at random, from different families where possible."""
    rng = np.random.default_rng(seed)
    counts = Counter[str]()
    shuffled = [paths[index] for index in rng.permutation(len(paths))]
    complete = (font for font in fonts.usable(shuffled, SIDE, 1, counts) if font.present[fonts.ALPHANUMERIC].all())
    candidates = list(itertools.islice(complete, 4 * FONTS))
    if len(candidates) < FONTS:
        raise AsciicamError(f"the font task needs {FONTS} fonts, but found {len(candidates)}; add --fonts DIR")
    families = [font.family for font in candidates]
    order = sorted(range(len(candidates)), key=lambda index: families[:index].count(families[index]))
    chosen = [candidates[index] for index in order[:FONTS]]

    indices = [PRINTABLE.index(letter) for letter in letters]

    def examples() -> Iterator[Examples]:
        for label, font in enumerate(chosen):
            yield Examples(distort(font.glyphs[rng.choice(indices, count)], rng), np.full(count, label))

    return Dataset.write(Description("fonts", [font.name for font in chosen], (SIDE, SIDE), seed), examples())
