"""The networks that draw. Each takes tiles with values from 0 to 255 and returns one logit per class."""

import keras
import numpy as np
from keras import layers

INCEPTION_SHAPE = (100, 100)


def compact(shape: tuple[int, ...], classes: int, dropout: float = 0, width: float = 1) -> keras.Model:
    tiles = keras.Input(shape)
    x = layers.Rescaling(1 / 255)(layers.Flatten()(tiles))
    x = layers.Dense(round(48 * width), "relu")(x)
    x = layers.Dense(round(24 * width), "relu")(x)
    return keras.Model(tiles, layers.Dense(classes, dtype="float32")(layers.Dropout(dropout)(x)))


def inception(shape: tuple[int, ...], classes: int, dropout: float = 0, width: float = 1) -> keras.Model:
    """The published design, for which tiles of any `shape` are resized. Its softmax is left to the loss."""
    tiles = keras.Input(INCEPTION_SHAPE)
    x = layers.Rescaling(1 / 255)(layers.Reshape((*INCEPTION_SHAPE, 1))(tiles))
    x = keras.applications.InceptionV3(include_top=False, weights=None, input_tensor=x, pooling="max").output
    x = layers.Dropout(dropout)(layers.Dense(round(1024 * width), "relu")(x))

    def adjust(layer: layers.Layer) -> layers.Layer:
        config = layer.get_config()
        if isinstance(layer, layers.Conv2D):
            config["filters"] = max(1, round(layer.filters * width))
        if isinstance(layer, layers.BatchNormalization):
            config["momentum"] = 0.9  # Keras' 0.99 lags so far in a short run that validation fails
        return type(layer).from_config(config)

    model = keras.Model(tiles, layers.Dense(classes, dtype="float32")(x))
    return keras.models.clone_model(model, clone_function=adjust)


NETWORKS = {"compact": compact, "inception": inception}


def widen(narrow: keras.Model, wide: keras.Model) -> None:
    """Give `wide` the function that `narrow` has learned, which is many times cheaper to learn there.

    The added units keep their random weights, and start with no say in the old ones.
    """
    old_channels = {wide.input.name: np.arange(0)}  # where each tensor of `wide` holds those of `narrow`
    for small, large in zip(narrow.layers[1:], wide.layers[1:], strict=True):
        inputs = keras.tree.flatten(large.input)
        offsets = np.cumsum([0] + [tensor.shape[-1] for tensor in inputs[:-1]])
        kept = np.concatenate([old_channels[t.name] + at for t, at in zip(inputs, offsets, strict=True)])
        if isinstance(large, layers.Reshape | layers.Flatten):
            kept = np.arange(large.output.shape[-1])
        weights = large.get_weights()
        for new, old in zip(weights, small.get_weights(), strict=True):
            count = old.shape[-1]
            if old.ndim == 1:
                new[:count] = old
            else:
                new[..., :count] = 0
                new[..., kept, :count] = old
        large.set_weights(weights)
        old_channels[large.output.name] = np.arange(small.output.shape[-1]) if weights else kept
