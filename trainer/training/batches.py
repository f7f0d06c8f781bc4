"""Training batches, each a function of its step, so that a resumed run sees what it would have seen."""

from functools import lru_cache

import cv2
import numpy as np
from numpy.random import Generator

from asciicam.arrays import Array
from trainer.data.dataset import Dataset


def indices(datasets: list[Dataset], step: int, size: int, seed: int) -> dict[Dataset, Array]:
    """An equal share from each data set."""
    share = max(1, size // len(datasets))
    chosen = {}
    for dataset in datasets:
        epoch, place = divmod(step, steps_per_epoch(dataset, share))
        chosen[dataset] = _shuffled(dataset, seed, epoch).take(range(place * share, (place + 1) * share), mode="wrap")
    return chosen


def targets(chosen: dict[Dataset, Array]) -> Array:
    """Labels, or probabilities if any set has costs."""
    soft = any(dataset.costs is not None for dataset in chosen)
    return np.concatenate([_probabilities(each, at) if soft else each.labels[at] for each, at in chosen.items()])


def steps_per_epoch(dataset: Dataset, share: int) -> int:
    return -(-len(dataset.split.train) // share)


def resize(tiles: Array, shape: tuple[int, ...]) -> Array:
    if tiles.shape[1:] == shape:
        return tiles
    method = cv2.INTER_AREA if shape[0] < tiles.shape[1] else cv2.INTER_LINEAR
    return np.array([cv2.resize(tile, shape[::-1], interpolation=method) for tile in tiles])


def distort(tiles: Array, rng: Generator) -> Array:
    """Rotate, stretch, offset and add noise, a little differently for each tile."""
    size = np.array(tiles.shape[:0:-1])
    moved = np.empty_like(tiles)
    for tile, result in zip(tiles, moved, strict=True):
        linear = cv2.getRotationMatrix2D((0, 0), rng.uniform(-8, 8), 1)[:, :2] * rng.uniform(0.9, 1.1, 2)
        offset = size / 2 - linear @ size / 2 + rng.uniform(-0.05, 0.05, 2) * size
        result[:] = cv2.warpAffine(tile, np.column_stack([linear, offset]), tile.shape[::-1])
    noise = rng.standard_normal(tiles.shape, np.float32) * rng.uniform(0, 12, (len(tiles), 1, 1))
    noisy: Array = (moved + noise).clip(0, 255).astype(np.uint8)
    return noisy


def _probabilities(dataset: Dataset, indices: Array) -> Array:
    if dataset.costs is None:
        return np.eye(len(dataset.about.classes), dtype=np.float32)[dataset.labels[indices]]
    # A heavier tail than a softmax's also teaches the order of the runners-up, which --charset needs.
    weights = np.square(np.square(1 / (1 + dataset.costs[indices].astype(np.float32) / 4)))
    probabilities: Array = weights / weights.sum(axis=1, keepdims=True)
    return probabilities


@lru_cache(maxsize=8)
def _shuffled(dataset: Dataset, seed: int, epoch: int) -> Array:
    return np.random.default_rng([seed, epoch]).permutation(dataset.split.train)
