"""Teaching a network to name the class of a tile."""

from dataclasses import replace
from functools import partial

import keras
import numpy as np

from asciicam.arrays import Array
from asciicam.errors import AsciicamError
from trainer.data.dataset import Dataset
from trainer.training import batches
from trainer.training.networks import NETWORKS
from trainer.training.run import Settings


class GlyphTask:
    validates_each_epoch = True

    def __init__(self, datasets: list[Dataset], settings: Settings) -> None:
        if any(dataset.about.classes != datasets[0].about.classes for dataset in datasets):
            raise AsciicamError("these data sets have different classes, so one network cannot learn them together")
        self._datasets = [replace(dataset, training_size=settings.training_size) for dataset in datasets]
        self._settings = settings
        self.data = [dataset.about for dataset in datasets]
        self.epoch_steps = batches.steps_per_epoch(self._datasets[0], max(1, settings.batch_size // len(datasets)))

    def build(self) -> keras.Model:
        about, settings = self.data[0], self._settings
        return NETWORKS[settings.network](about.shape, len(about.classes), settings.dropout, settings.width)

    def compile(self, model: keras.Model) -> None:
        soft = any(dataset.costs is not None for dataset in self._datasets)
        loss = keras.losses.CategoricalCrossentropy if soft else keras.losses.SparseCategoricalCrossentropy
        model.compile(keras.optimizers.Adam(self._settings.learning_rate), loss(from_logits=True), metrics=["accuracy"])

    def batch(self, model: keras.Model, step: int) -> tuple[Array, Array]:
        settings = self._settings
        shape = model.input_shape[1:]
        return batches.batch(self._datasets, step, settings.batch_size, shape, settings.seed, settings.augment)

    def validate(self, model: keras.Model) -> list[float]:
        accuracies = []
        for dataset in self._datasets:
            indices = dataset.split.validation[: self._settings.validation_size]
            guesses = dataset.apply(partial(predict, model), indices).argmax(axis=1)
            accuracies.append(float(np.mean(guesses == dataset.labels[indices])))
        return accuracies


def predict(model: keras.Model, tiles: Array) -> Array:
    """Logits for uint8 tiles of any size."""
    logits: Array = model.predict_on_batch(batches.resize(tiles.astype(np.float32), model.input_shape[1:]))
    return logits
