"""What the training loop needs to know about a kind of network."""

from typing import Any, Protocol

import keras

from trainer.data.dataset import Description


class Task(Protocol):
    data: list[Description]
    epoch_steps: int
    validates_each_epoch: bool

    def build(self) -> keras.Model:
        """An untrained network."""

    def learner(self, model: keras.Model) -> keras.Model:
        """The model, or the part of it that is to learn, with its optimiser and its loss. The rest are given that."""

    def batch(self, model: keras.Model, step: int) -> tuple[Any, Any]:
        """Inputs and targets. They depend only on the step, so that a resumed run sees what it would have seen."""

    def validate(self, model: keras.Model) -> list[float]:
        """A score from 0 to 1 on each part of the held-out data."""
