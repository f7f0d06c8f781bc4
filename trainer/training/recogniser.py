"""One interface over a trained run and an ONNX file, for `evaluate`, `classify` and `compare`."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from asciicam.arrays import Array
from asciicam.errors import AsciicamError
from asciicam.options import SHIPPED_MODELS
from asciicam.render.catalogue import MODELS, open_network
from asciicam.render.networks.classifier import Classifier
from trainer.data.dataset import FINDER
from trainer.training import batches
from trainer.training.run import Run


class Recogniser(NamedTuple):
    classes: list[str]
    probabilities: Callable[[Array], Array]  # from uint8 tiles to (count, classes)
    size: int  # bytes
    run: Run | None = None


def load(name: str, style: str = "lines") -> Recogniser:
    """An ONNX file, or the name of a shipped model."""
    path = MODELS / f"{name}-{style}.onnx" if name in SHIPPED_MODELS else Path(name)
    network = open_classifier(path)
    shape = None if network.resizes else network.metadata.geometry.tile_shape

    def probabilities(tiles: Array) -> Array:
        return softmax(network.logits(batches.resize(tiles, shape) if shape else tiles))

    return Recogniser(list(network.metadata.characters), probabilities, path.stat().st_size)


def open_classifier(path: Path) -> Classifier:
    network = open_network(path, "cpu")
    if not isinstance(network, Classifier):
        raise AsciicamError(f"{path} finds lines, and does not name characters")
    return network


def of_run(run: Run) -> Recogniser:
    from trainer.training.glyph_task import predict

    if run.settings.network == FINDER:
        raise AsciicamError(f"{run.folder} finds lines, and does not name characters")
    model = run.load_model()
    return Recogniser(run.data[0].classes, lambda tiles: softmax(predict(model, tiles)), 4 * model.count_params(), run)


def softmax(logits: Array) -> Array:
    weights = np.exp(logits - logits.max(axis=1, keepdims=True))
    shares: Array = weights / weights.sum(axis=1, keepdims=True)
    return shares
