"""Naming the character, or the class, in a picture."""

from pathlib import Path

import numpy as np

from asciicam.arrays import Array
from asciicam.errors import printable
from trainer.data import characters, pictures
from trainer.data.recipes import folder, outlines
from trainer.training.recogniser import Recogniser


def classify(recogniser: Recogniser, path: Path, top: int, min_confidence: float) -> str:
    confidences = _confidences(recogniser, pictures.load_grey(path))
    likeliest = np.argsort(-confidences)[:top]
    ranking = ", ".join(f"{recogniser.classes[index]!r} {confidences[index]:.1%}" for index in likeliest)
    recognised = confidences.max() >= min_confidence
    return printable(f"{path}: {ranking}" if recognised else f"{path}: not recognised (nearest: {ranking})")


def _confidences(recogniser: Recogniser, grey: Array) -> Array:
    about = recogniser.run.data[0] if recogniser.run else None
    if about and about.recipe in ("folder", "fonts"):
        only: Array = recogniser.probabilities(folder.tile(grey, about.shape)[None])[0]
        return only
    tiles = np.array([outlines.outline(glyph) for glyph in characters.placements(grey, outlines.SIDE)])
    views = recogniser.probabilities(tiles)
    # A view counts for more the surer the network is of it. A capital's comes first, and wins a tie.
    doubt = np.sort(views)[:, :-1].sum(axis=1).clip(1e-30)  # 1 - max would round to nothing
    weights = (views.max(axis=1) / doubt) ** 0.25 * np.where(np.arange(len(views)), 1, 1.2)
    mixed: Array = np.average(views, axis=0, weights=weights)
    return mixed
