"""The networks that draw. Each takes tiles with values from 0 to 255 and returns one logit per class."""

import keras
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


def body_and_head(model: keras.Model) -> tuple[keras.Model, keras.Model]:
    """Of an InceptionV3, sharing its layers: tiles to pooled features, and those to logits."""
    [pooling] = (layer for layer in model.layers if isinstance(layer, layers.GlobalMaxPooling2D))
    return keras.Model(model.input, pooling.output), keras.Model(pooling.output, model.output)
