"""The classic recognisers that `compare` sets beside the networks."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import keras
from keras import layers
from sklearn.decomposition import PCA
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, RandomizedSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Binarizer, Normalizer


class Design(NamedTuple):
    # From the tile's shape and the number of classes, to a scikit-learn estimator or a Keras model.
    build: Callable[[tuple[int, ...], int], Any]
    shape: tuple[int, int] | None = None  # that tiles are resized to: height, width


def _forest(*_: object) -> RandomizedSearchCV:
    choices = {"max_depth": [12, 20, 32], "n_estimators": [20, 40], "max_features": ["sqrt", "log2"]}
    forest = RandomForestClassifier(min_samples_leaf=2, n_jobs=-1, random_state=0)
    return RandomizedSearchCV(forest, choices, n_iter=4, cv=KFold(3), random_state=0)


def _forest_on_components(shape: tuple[int, ...], _: int) -> Any:
    return make_pipeline(PCA(25, random_state=0), _forest())


def _perceptron(_: tuple[int, ...], classes: int) -> MLPClassifier:
    return MLPClassifier((min(5 * classes, 200),), learning_rate_init=0.01, max_iter=100, random_state=0)


def _cnn(shape: tuple[int, ...], classes: int, *middle: layers.Layer) -> keras.Model:
    start = [keras.Input(shape), layers.Reshape((*shape, 1)), layers.Rescaling(1 / 255)]
    return keras.Sequential([*start, *middle, layers.Dense(classes)])


def _small_cnn(shape: tuple[int, ...], classes: int, widths: tuple[int, int] = (16, 32)) -> keras.Model:
    convolutions = [layers.Conv2D(filters, 3, activation="relu") for filters in widths]
    pooled = [layers.MaxPooling2D(2), layers.Dropout(0.25), layers.Flatten()]
    return _cnn(shape, classes, *convolutions, *pooled, layers.Dense(32, "relu"), layers.Dropout(0.5))


def _street_cnn(shape: tuple[int, ...], classes: int) -> keras.Model:
    first, second, third = (layers.Conv2D(filters, 3, activation="relu") for filters in (128, 256, 512))
    dense = [layer for units in (1024, 512) for layer in (layers.Dense(units, "relu"), layers.Dropout(0.5))]
    return _cnn(
        shape,
        classes,
        first,
        second,
        layers.MaxPooling2D(2),
        third,
        layers.MaxPooling2D(2),
        layers.Flatten(),
        *dense,
    )


DESIGNS = {
    "templates, Euclidean": Design(lambda *_: make_pipeline(Normalizer(), KNeighborsClassifier(1)), (16, 16)),
    # Between bitmaps, the squared Euclidean distance is the count of their XOR, and far faster to find.
    "templates, XOR": Design(lambda *_: make_pipeline(Binarizer(threshold=0.15), KNeighborsClassifier(1)), (16, 16)),
    "perceptron": Design(_perceptron, (7, 5)),
    "logistic regression": Design(lambda *_: LogisticRegression(max_iter=100)),
    "random forest": Design(_forest),
    "random forest, 25 components": Design(_forest_on_components),
    "small CNN": Design(_small_cnn),
    "street CNN": Design(_street_cnn, (18, 12)),
}
# Twice as wide as above, it has 420,685 parameters on the font task.
PUBLISHED_SMALL_CNN = Design(partial(_small_cnn, widths=(32, 64)))
