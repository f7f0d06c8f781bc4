"""How well a recogniser does on tiles that it was not trained on."""

import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
from rich.console import Console
from rich.progress import Progress

from asciicam.arrays import Array
from asciicam.errors import AsciicamError
from asciicam.render.networks.metadata import Metadata
from trainer.data.dataset import Dataset
from trainer.training import plots
from trainer.training.recogniser import Recogniser

SAMPLES = 24  # of each kind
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


def evaluate(recogniser: Recogniser, datasets: list[Dataset], limit: int | None, folder: Path) -> float:
    """Print the figures, save the charts in `folder`, and return the mean validation accuracy."""
    accuracies = []
    for dataset in datasets:
        classes, split = dataset.about.classes, dataset.split
        print(dataset.folder)
        validation = score(recogniser, dataset, split.validation[:limit])
        print(_described(validation, "the validation split", classes))
        if len(split.unseen):
            print(_described(score(recogniser, dataset, split.unseen[:limit]), UNSEEN[dataset.about.recipe], classes))
        print(f"  most confused: {most_confused(validation.confusion, classes)}")
        name = dataset.about.recipe if _has_own_recipe(dataset, datasets) else dataset.folder.name
        plots.confusion(validation.confusion, classes, name, folder / f"confusion-{name}.png")
        _save_samples(dataset, validation, folder / f"tiles-{name}.png")
        accuracies.append(validation.accuracy)
    return float(np.mean(accuracies))


def _described(result: Score, tiles: str, classes: list[str]) -> str:
    """An accuracy means little without that of always giving the same answer."""
    counts = np.bincount(result.labels)
    commonest = f"{counts.max() / counts.sum():.1%} of them {classes[counts.argmax()]!r}, the commonest class"
    return f"  {result.accuracy:.2%} on {tiles} ({counts.sum():,} tiles; {commonest})"


def _has_own_recipe(dataset: Dataset, datasets: list[Dataset]) -> bool:
    return sum(each.about.recipe == dataset.about.recipe for each in datasets) == 1


def _save_samples(dataset: Dataset, validation: Score, path: Path) -> None:
    """Some right answers, and then some mistakes."""
    about = dataset.about
    labels, guesses = validation.labels, validation.probabilities.argmax(axis=1)
    shown = np.concatenate([np.flatnonzero(labels == guesses)[:SAMPLES], np.flatnonzero(labels != guesses)[:SAMPLES]])
    names = [name.strip() or "space" for name in about.classes]
    titles = [f"label {names[labels[at]]}\nchose {names[guesses[at]]}" for at in shown]
    geometry = Metadata.decode(about.drawing).geometry if about.recipe == "scenes" and about.drawing else None
    plots.tile_sheet(dataset.tiles(dataset.split.validation[shown]), titles, geometry, path)


def most_confused(counts: Array, classes: list[str]) -> str:
    both_ways = np.triu(counts + counts.T, 1)
    pairs = zip(*np.unravel_index(np.argsort(-both_ways, axis=None)[:6], both_ways.shape), strict=True)
    return (
        ", ".join(f"{classes[a]!r} and {classes[b]!r} ({both_ways[a, b]})" for a, b in pairs if both_ways[a, b])
        or "none"
    )
