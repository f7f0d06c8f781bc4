"""Running a model on many items, in batches that suit the device."""

from collections.abc import Callable

import numpy as np

from asciicam.arrays import Array

Progress = Callable[[float], None]  # hears the share done, and may raise to give up


def unheard(share: float) -> None:
    """For when nobody is waiting."""


def in_batches(run: Callable[[Array], Array], items: Array, largest: int, smallest: int, progress: Progress) -> Array:
    """One result for each item. A batch of fewer than `smallest` is padded with zeros."""
    results = []
    for start in range(0, len(items), largest):
        progress(start / len(items))
        batch = items[start : start + largest]
        count = len(batch)
        if count < smallest:
            batch = np.concatenate([batch, np.zeros((smallest - count, *batch.shape[1:]), batch.dtype)])
        results.append(run(batch)[:count])
    return np.concatenate(results)
