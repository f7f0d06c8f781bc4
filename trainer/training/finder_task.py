"""Teaching the line finder where lines lie."""

from typing import Any

import keras
import numpy as np
from keras import ops

from asciicam.arrays import Array
from asciicam.render.networks.finder import BLOCK
from trainer.data.outlined import OutlinedSet
from trainer.data.views import Sampler, with_noise
from trainer.training import contours, unet, unet_onnx
from trainer.training.muon import Muon
from trainer.training.run import Settings

LINE_WEIGHT = 2.0  # of a pixel on a line, against one that is not
DICE_WEIGHT = 0.4
WEIGHT_DECAY = 0.02
# Some views are shown twice, the second time with more noise, and the two answers must agree.
TWINS = 4
STEADINESS_WEIGHT = 30.0


class FinderTask:
    validates_each_epoch = False  # an epoch is one small view of each picture, and no longer than a validation

    def __init__(self, datasets: list[OutlinedSet], settings: Settings) -> None:
        pictures = [picture for dataset in datasets for picture in dataset.training[: settings.training_size]]
        self._sampler = Sampler(pictures)
        self._held_out = [picture for dataset in datasets for picture in dataset.validation[: settings.validation_size]]
        self._settings = settings
        self.data = [dataset.about for dataset in datasets]
        self.epoch_steps = -(-len(pictures) // settings.batch_size)

    def build(self) -> keras.Model:
        return unet.finder(self._settings.width)

    def learner(self, model: keras.Model) -> keras.Model:
        optimiser = Muon(self._settings.learning_rate, weight_decay=WEIGHT_DECAY)
        optimiser.exclude_from_weight_decay(var_names=["bias", "beta", "gamma"])
        model.compile(optimiser, _loss)
        return model

    def batch(self, model: keras.Model, step: int) -> tuple[list[Array], Array]:
        rng = np.random.default_rng([self._settings.seed, step])
        size = self._settings.batch_size
        views = [self._sampler.view(place, rng) for place in rng.permutation(size) / size + rng.random() / size]
        views += [with_noise(views[index % size], rng) for index in range(TWINS)]
        targets = np.array([[_in_blocks(view.lines), _in_blocks(view.weights)] for view in views])
        return unet.inputs([view.pixels for view in views]), targets

    def validate(self, model: keras.Model) -> list[float]:
        return list(contours.f_scores(unet_onnx.session(model), self._held_out).values())


def _in_blocks(plane: Array) -> Array:
    """Laid out as the network's output is."""
    down, across = plane.shape[0] // BLOCK, plane.shape[1] // BLOCK
    return plane.reshape(down, BLOCK, across, BLOCK).swapaxes(1, 2).reshape(down, across, -1)


def _loss(targets: Any, logits: Any) -> Any:
    """Cross-entropy finds the lines, and Dice's overlap keeps them thin."""
    lines, weights = targets[:, 0], targets[:, 1]
    on_line = LINE_WEIGHT * lines
    cross_entropy = (on_line + 1 - lines) * ops.softplus(logits) - on_line * logits
    found = ops.sigmoid(logits)
    overlap = 2 * ops.sum(weights * found * lines) / (ops.sum(weights * (found * found + lines * lines)) + 1)
    wavering = ops.mean(ops.square(found[-TWINS:] - found[:TWINS]))
    return ops.mean(weights * cross_entropy) + DICE_WEIGHT * (1 - overlap) + STEADINESS_WEIGHT * wavering
