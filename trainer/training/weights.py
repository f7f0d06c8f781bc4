"""Giving a new network the weights of an earlier one, for `--start-from`."""

import re
from pathlib import Path

import keras
import numpy as np
import onnx
from keras import layers
from onnx import numpy_helper

from asciicam.arrays import Array
from asciicam.errors import AsciicamError
from asciicam.render.catalogue import MODELS
from trainer.data.dataset import FINDER, Dataset
from trainer.training import batches
from trainer.training.run import Run, Settings

SHIPPED_INCEPTION = "inception"
SAMPLES = 256  # tiles over which the mean of each layer is measured


def take_over(model: keras.Model, settings: Settings) -> None:
    assert settings.start_from
    try:
        if settings.start_from == SHIPPED_INCEPTION and not Path(SHIPPED_INCEPTION, "run.json").exists():
            _from_shipped(model, settings)
        else:
            _from_run(Run.open(Path(settings.start_from)), model, settings)
    except ValueError:  # Keras' word for weights of another shape
        raise AsciicamError(f"{settings.start_from} was made for other classes or tiles than these") from None


def _from_run(earlier: Run, model: keras.Model, settings: Settings) -> None:
    if earlier.settings.network != settings.network or earlier.settings.width > settings.width:
        raise AsciicamError(f"--start-from needs a run of the {settings.network} network that is no wider")
    if earlier.settings.width == settings.width:
        model.set_weights(earlier.load_model().get_weights())
    elif settings.network == FINDER:
        raise AsciicamError("a finder cannot be widened: give --start-from a run of the same --width")
    else:
        widen(earlier.load_model(), model)


def _from_shipped(model: keras.Model, settings: Settings) -> None:
    if settings.network != "inception" or settings.width != 1:
        raise AsciicamError("--start-from inception needs --network inception, at its full --width")
    from_onnx(MODELS / "inception-lines.onnx", model)
    if not settings.head_only:
        datasets = [Dataset.open(Path(folder)) for folder in settings.data]
        tiles = [each.tiles(at) for each, at in batches.indices(datasets, 0, SAMPLES, settings.seed).items()]
        _recentre(model, np.concatenate([batches.resize(each, model.input_shape[1:]) for each in tiles]))


def from_onnx(path: Path, model: keras.Model) -> None:
    """Undo the export of an InceptionV3, in which each normalisation became part of its convolution."""
    stored = _stored_weights(path)

    def named(kind: str, part: str) -> list[Array]:
        names = [name for name in stored if re.search(rf"/{kind}(_\d+)?/{part}", name)]
        return [stored[name] for name in sorted(names, key=lambda name: _number(name.split("/")[1]))]

    for layer, kernel in zip(_layers(model, layers.Conv2D), named("conv2d", "convolution/"), strict=True):
        layer.set_weights([kernel.transpose(2, 3, 1, 0)])
    biases = named("batch_normalization", "batchnorm/sub")
    for layer, bias in zip(_layers(model, layers.BatchNormalization), biases, strict=True):
        layer.set_weights([bias, np.zeros_like(bias), np.full_like(bias, 1 - layer.epsilon)])
    dense = named("dense", "Cast/ReadVariableOp"), named("dense", "BiasAdd/ReadVariableOp")
    for layer, *weights in zip(_layers(model, layers.Dense), *dense, strict=True):
        layer.set_weights(weights)


def _stored_weights(path: Path) -> dict[str, Array]:
    """As floats, by their names in the graph."""
    stored = {each.name: numpy_helper.to_array(each) for each in onnx.load(path).graph.initializer}
    for name in [name.removesuffix("/int8") for name in stored if name.endswith("/int8")]:
        stored[name] = stored.pop(f"{name}/int8") * stored.pop(f"{name}/step")
    return stored


def _recentre(model: keras.Model, samples: Array) -> None:
    """Training subtracts each batch's mean, so the biases must not do that too. The function stays as it is."""
    norms = _layers(model, layers.BatchNormalization)
    means = keras.Model(model.input, [layers.GlobalAveragePooling2D(dtype="float32")(each.input) for each in norms])
    for layer, by_sample in zip(norms, means.predict_on_batch(samples), strict=True):
        mean = by_sample.mean(axis=0)
        layer.moving_mean.assign(mean)
        layer.beta.assign_add(mean)


def _layers(model: keras.Model, kind: type) -> list[layers.Layer]:
    """In the order in which they were made."""
    return sorted((layer for layer in model.layers if isinstance(layer, kind)), key=lambda layer: _number(layer.name))


def _number(layer_name: str) -> int:
    """Keras numbers the layers of a kind, all but the first."""
    last = layer_name.rpartition("_")[2]
    return int(last) if last.isdigit() else 0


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
