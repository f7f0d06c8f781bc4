"""The line finder's network: a U-Net that never works at the picture's full size."""

from functools import cache
from typing import Any

import cv2
import keras
import numpy as np
from keras import layers

from asciicam.arrays import Array
from asciicam.render.networks.finder import BLOCK, LUMA_MARGIN, network_inputs, planes
from trainer.data import pictures
from trainer.data.scenes import scene

CHROMA = slice(1, 3)  # of the colours that the viewer gives
SAMPLE_SIZE = (256, 160)
SAMPLE_SCENES = 14
LEVELS_PER_UNIT = 64
RARE = -3.0  # the logit that an untrained network starts at, since few pixels are on a line


def finder(width: float = 1) -> keras.Model:
    """From luma and chroma, as `inputs` makes them, to a logit for each pixel of each block."""

    def channels(count: int) -> int:
        return 8 * max(1, round(count * width / 8))  # ONNX Runtime convolves eight channels at a time

    luma = keras.Input((None, None, 1), name="luma")
    chroma = keras.Input((None, None, 2), name="chroma")
    stems = [_stem(luma, channels(16), BLOCK + 2 * LUMA_MARGIN, BLOCK), _stem(chroma, channels(16), 3, 1)]
    quarter = layers.ReLU()(layers.BatchNormalization(momentum=0.95)(layers.Add()(stems)))

    # Most of the weights are where the picture is smallest, and they cost least.
    eighth = _convolve(quarter, channels(24), strides=2)
    sixteenth = _convolve(eighth, channels(32), strides=2)
    sixteenth = _convolve(sixteenth, channels(32))
    x = _convolve(sixteenth, channels(48), strides=2)
    x = _convolve(x, channels(48))
    x = _convolve(_merge(x, sixteenth), channels(32))
    x = _convolve(_merge(x, eighth), channels(16))
    x = _convolve(_merge(x, quarter), channels(16))
    logits = layers.Conv2D(BLOCK * BLOCK, 1, bias_initializer=keras.initializers.Constant(RARE), dtype="float32")(x)
    model = keras.Model([luma, chroma], logits)
    _start_blind_to_brightness(model)
    return model


def inputs(batch: list[Array]) -> list[Array]:
    """A batch, from RGB pictures of one size, whose sides are multiples of 32."""
    prepared = [network_inputs(*planes(picture)) for picture in batch]
    luma = np.concatenate([each["luma"] for each in prepared])
    colours = np.concatenate([each["colours"] for each in prepared])
    return [luma, colours[..., CHROMA]]


@cache
def sample_pictures() -> list[Array]:
    """A few scenes and photos that need no data set."""
    rng = np.random.default_rng(0)
    scenes = [scene(SAMPLE_SIZE, rng)[..., :3].copy() for _ in range(SAMPLE_SCENES)]
    photos = [pictures.load(path) for path in pictures.photo_paths([])]
    return scenes + [cv2.resize(photo, SAMPLE_SIZE, interpolation=cv2.INTER_AREA) for photo in photos]


def _stem(pixels: Any, filters: int, size: int, strides: int) -> Any:
    centred = layers.Rescaling(1 / LEVELS_PER_UNIT, -128 / LEVELS_PER_UNIT)(pixels)
    return layers.Conv2D(filters, size, strides, use_bias=False, name=f"{pixels.name}_stem")(centred)


def _convolve(x: Any, filters: int, strides: int = 1) -> Any:
    x = layers.Conv2D(filters, 3, strides, "same", use_bias=False)(x)
    return layers.ReLU()(layers.BatchNormalization(momentum=0.95)(x))


def _merge(coarse: Any, fine: Any) -> Any:
    if coarse.shape[-1] != fine.shape[-1]:
        coarse = layers.Conv2D(fine.shape[-1], 1, use_bias=False)(coarse)
    return layers.Add()([layers.UpSampling2D()(coarse), fine])


def _start_blind_to_brightness(model: keras.Model) -> None:
    """A random filter answers mostly to a patch's mean, and would spend its first epochs unlearning that."""
    for name in ("luma_stem", "chroma_stem"):
        [kernel] = model.get_layer(name).get_weights()
        model.get_layer(name).set_weights([kernel - np.mean(kernel, axis=(0, 1))])
