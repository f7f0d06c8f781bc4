"""Training batches, each a function of its step, so that a resumed run sees what it would have seen."""

from functools import lru_cache

import cv2
import numpy as np
from numpy.random import Generator

from asciicam.arrays import Array
from trainer.data.dataset import Dataset


def batch(
    datasets: list[Dataset], step: int, size: int, shape: tuple[int, ...], seed: int, augment: bool
) -> tuple[Array, Array]:
    """An equal share from each data set, as bytes. Targets are labels, or probabilities if any set has costs."""
    soft = any(dataset.costs is not None for dataset in datasets)
    share = max(1, size // len(datasets))
    tiles, targets = [], []
    for dataset in datasets:
        epoch, place = divmod(step, steps_per_epoch(dataset, share))
        indices = _shuffled(dataset, seed, epoch).take(range(place * share, (place + 1) * share), mode="wrap")
        chosen = dataset.tiles(indices)
        # The fitter's labels depend on exactly where a line lies, so its tiles must not be moved.
        if augment and dataset.costs is None:
            chosen = distort(chosen, np.random.default_rng([seed, step]))
        tiles.append(resize(chosen, shape))
        targets.append(_probabilities(dataset, indices) if soft else dataset.labels[indices])
    return np.concatenate(tiles), np.concatenate(targets)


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
