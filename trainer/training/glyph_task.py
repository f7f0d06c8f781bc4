"""Teaching a network to name the class of a tile."""

from dataclasses import replace
from functools import partial

import keras
import numpy as np

from asciicam.arrays import Array
from asciicam.errors import AsciicamError
from trainer.data.dataset import Dataset
from trainer.training import batches
from trainer.training.networks import NETWORKS, body_and_head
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

    def learner(self, model: keras.Model) -> keras.Model:
        soft = any(dataset.costs is not None for dataset in self._datasets)
        loss = keras.losses.CategoricalCrossentropy if soft else keras.losses.SparseCategoricalCrossentropy
        model.compile(keras.optimizers.Adam(self._settings.learning_rate), loss(from_logits=True), metrics=["accuracy"])
        return model

    def batch(self, model: keras.Model, step: int) -> tuple[Array, Array]:
        settings = self._settings
        chosen = batches.indices(self._datasets, step, settings.batch_size, settings.seed)
        inputs = [self._inputs(model, dataset, indices, step) for dataset, indices in chosen.items()]
        return np.concatenate(inputs), batches.targets(chosen)

    def validate(self, model: keras.Model) -> list[float]:
        accuracies = []
        for dataset in self._datasets:
            indices = self._validation(dataset)
            guesses = self._logits(model, dataset, indices).argmax(axis=1)
            accuracies.append(float(np.mean(guesses == dataset.labels[indices])))
        return accuracies

    def _validation(self, dataset: Dataset) -> Array:
        return dataset.split.validation[: self._settings.validation_size]

    def _inputs(self, model: keras.Model, dataset: Dataset, indices: Array, step: int) -> Array:
        tiles = dataset.tiles(indices)
        # The fitter's labels depend on exactly where a line lies, so its tiles must not be moved.
        if self._settings.augment and dataset.costs is None:
            tiles = batches.distort(tiles, np.random.default_rng([self._settings.seed, step]))
        return batches.resize(tiles, model.input_shape[1:])

    def _logits(self, model: keras.Model, dataset: Dataset, indices: Array) -> Array:
        return dataset.apply(partial(predict, model), indices)


class HeadTask(GlyphTask):
    """Only InceptionV3's dense layers learn, so each tile goes through its convolutions once."""

    def learner(self, model: keras.Model) -> keras.Model:
        body, head = body_and_head(model)
        self._features: dict[Dataset, tuple[Array, Array]] = {}  # the tiles' indices in order, and a row for each
        for dataset in self._datasets:
            indices = np.union1d(dataset.split.train, self._validation(dataset))
            features = dataset.apply(lambda tiles: predict(body, tiles).astype(np.float16), indices, "Finding features")
            self._features[dataset] = indices, features
        return super().learner(head)

    def _inputs(self, model: keras.Model, dataset: Dataset, indices: Array, step: int) -> Array:
        known, features = self._features[dataset]
        rows: Array = features[np.searchsorted(known, indices)]
        return rows.astype(np.float32)

    def _logits(self, model: keras.Model, dataset: Dataset, indices: Array) -> Array:
        logits: Array = model.predict_on_batch(self._inputs(model, dataset, indices, 0))
        return logits


def predict(model: keras.Model, tiles: Array) -> Array:
    """Logits for uint8 tiles of any size."""
    logits: Array = model.predict_on_batch(batches.resize(tiles.astype(np.float32), model.input_shape[1:]))
    return logits
