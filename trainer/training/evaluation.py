"""How well a recogniser does on tiles that it was not trained on."""

import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
from rich.console import Console
from rich.progress import Progress

from asciicam.arrays import Array
from asciicam.errors import AsciicamError
from trainer.data.dataset import Dataset
from trainer.training import plots
from trainer.training.recogniser import Recogniser

UNSEEN = {"outlines": "font families never trained on", "scenes": "pictures never trained on"}


class Score(NamedTuple):
    labels: Array
    probabilities: Array
    seconds_per_tile: float

    @property
    def accuracy(self) -> float:
        return float(np.mean(self.probabilities.argmax(axis=1) == self.labels))

    @property
    def confusion(self) -> Array:
        """Counts by true class and chosen class."""
        counts = np.zeros((self.probabilities.shape[1],) * 2, int)
        np.add.at(counts, (self.labels, self.probabilities.argmax(axis=1)), 1)
        return counts


def score(recogniser: Recogniser, dataset: Dataset, indices: Array) -> Score:
    if recogniser.classes != dataset.about.classes:
        raise AsciicamError(f"the network's classes are not those of {dataset.folder}; name another with --data")
    seconds = []
    with Progress(console=Console(stderr=True), transient=True) as progress:
        bar = progress.add_task("Scoring", total=len(indices))

        def timed(tiles: Array) -> Array:
            started = time.perf_counter()
            probabilities = recogniser.probabilities(tiles)
            seconds.append((time.perf_counter() - started) / len(tiles))
            progress.advance(bar, len(tiles))
            return probabilities

        probabilities = dataset.apply(timed, indices)
    # The median leaves out the first batch's warm-up.
    return Score(dataset.labels[indices], probabilities, float(np.median(seconds)))


def evaluate(recogniser: Recogniser, datasets: list[Dataset], limit: int | None, folder: Path) -> None:
    """Print the figures, and save the charts in `folder`."""
    for dataset in datasets:
        recipe, classes, split = dataset.about.recipe, dataset.about.classes, dataset.split
        validation = score(recogniser, dataset, split.validation[:limit])
        print(
            f"{dataset.folder}\n  {validation.accuracy:.2%} on the validation split ({len(validation.labels):,} tiles)"
        )
        if len(split.unseen):
            unseen = score(recogniser, dataset, split.unseen[:limit])
            print(f"  {unseen.accuracy:.2%} on {UNSEEN[recipe]} ({len(unseen.labels):,} tiles)")
        print(f"  most confused: {most_confused(validation.confusion, classes)}")
        plots.confusion(validation.confusion, classes, recipe, folder / f"confusion-{recipe}.png")


def most_confused(counts: Array, classes: list[str]) -> str:
    both_ways = np.triu(counts + counts.T, 1)
    pairs = zip(*np.unravel_index(np.argsort(-both_ways, axis=None)[:6], both_ways.shape), strict=True)
    return (
        ", ".join(f"{classes[a]!r} and {classes[b]!r} ({both_ways[a, b]})" for a, b in pairs if both_ways[a, b])
        or "none"
    )
