"""The Muon optimiser (Jordan and others, 2024) for convolutions. Keras' own applies it only to dense layers."""

import math
from typing import Any

import keras
from keras import ops

MOMENTUM = 0.95
VARIANCE_MOMENTUM = 0.99
STEP_SIZE = 0.2  # of a kernel's update, per weight: about that of Adam's, so that one learning rate serves both
# A polynomial that, applied this often, brings every singular value of a matrix near 1.
NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)
ITERATIONS = 5


class Muon(keras.optimizers.Optimizer):  # type: ignore[misc]
    """Moves a kernel equally far in every direction that its gradient has. Other weights move as under Adam."""

    def build(self, variables: list[Any]) -> None:
        if not self.built:
            super().build(variables)
            self._means = [self.add_variable_from_reference(each, "mean") for each in variables]
            self._variances = [self.add_variable_from_reference(each, "variance") for each in variables]

    def update_step(self, gradient: Any, variable: Any, learning_rate: Any) -> None:
        index = self._get_variable_index(variable)
        mean, variance = self._means[index], self._variances[index]
        self.assign_add(mean, (gradient - mean) * (1 - MOMENTUM))
        if len(variable.shape) > 1:
            step = _orthogonalised(MOMENTUM * mean + (1 - MOMENTUM) * gradient)
        else:
            self.assign_add(variance, (gradient * gradient - variance) * (1 - VARIANCE_MOMENTUM))
            step = mean / (ops.sqrt(variance) + 1e-7)
        self.assign_sub(variable, learning_rate * step)


def _orthogonalised(kernel: Any) -> Any:
    matrix = ops.reshape(kernel, (-1, kernel.shape[-1]))
    matrix /= ops.sqrt(ops.sum(matrix * matrix)) + 1e-12
    linear, cubic, quintic = NEWTON_SCHULZ
    for _ in range(ITERATIONS):
        gram = ops.transpose(matrix) @ matrix
        matrix = linear * matrix + matrix @ (cubic * gram + quintic * gram @ gram)
    return ops.reshape(matrix, kernel.shape) * STEP_SIZE * math.sqrt(max(matrix.shape))
