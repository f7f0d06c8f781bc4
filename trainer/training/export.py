"""From a trained Keras network to an ONNX file that describes itself."""

import logging
from pathlib import Path
from tempfile import TemporaryDirectory

import keras
import numpy as np
import onnx
import tensorflow as tf
import tf2onnx
from onnx import helper, numpy_helper

from asciicam.arrays import Array
from asciicam.errors import AsciicamError
from asciicam.render.catalogue import open_network
from asciicam.render.networks import finder
from asciicam.render.networks.metadata import Metadata, encode
from trainer.data.dataset import FINDER
from trainer.data.recipes import scenes
from trainer.training import unet, unet_onnx
from trainer.training.glyph_task import predict
from trainer.training.recogniser import open_classifier
from trainer.training.run import Run

EIGHT_BIT_FROM = 1_000_000  # parameters; a smaller network is not worth rounding
FORBIDDEN = 10_000.0  # taken off the logit of a character that is not allowed; it fits in half precision
BLANK_MARGIN = 0.01  # by which ink must beat a blank: more than half precision rounds by
ROUNDING = 0.1  # by which a finder's probability in bytes may differ from that in floats
AGREEMENT = 0.95  # of its pixels must be within that
CHECKED_SCENES = 6
CHECKED_TILES = 400


def export(run: Run, target: Path) -> float:
    """Write the file if ONNX Runtime agrees with Keras, and return the share of answers on which it does."""
    write = _write_finder if run.settings.network == FINDER else _write_classifier
    with TemporaryDirectory(prefix=".export-", dir=target.parent) as folder:
        draft = Path(folder) / "model.onnx"
        agreement = write(run, draft)
        draft.replace(target)
    return agreement


def _write_finder(run: Run, path: Path) -> float:
    model = run.load_model()
    graph = unet_onnx.convert(model)
    helper.set_model_props(graph, encode(finder.ROLE))
    onnx.save(graph, path)
    session = open_network(path, "cpu").placement.session
    samples = unet.sample_pictures()
    logits = np.asarray(model.predict_on_batch(unet.inputs(samples)))
    strengths = np.concatenate(
        [session.run(finder.network_inputs(*finder.planes(each)), "strength") for each in samples]
    )
    exported = (strengths - float(finder.EVEN_ODDS)) / finder.LEVELS_PER_LOGIT
    agreement = float(np.mean(abs(keras.ops.sigmoid(exported) - keras.ops.sigmoid(logits.astype(float))) <= ROUNDING))
    if agreement < AGREEMENT:
        raise AsciicamError("ONNX Runtime's line strengths differ from Keras', so nothing was written")
    return agreement


def _write_classifier(run: Run, path: Path) -> float:
    # The last data set decides, so that outlines mixed with scenes draw as the scenes do.
    drawings = [about.drawing for about in sorted(run.data, key=lambda about: about.recipe == "scenes")]
    if drawings[-1] is None:
        raise AsciicamError(f"{run.folder} was trained on {run.data[0].recipe}, which does not teach drawing")
    metadata = Metadata.decode(drawings[-1])
    model = run.load_model()
    graph = _convert(model, metadata)
    helper.set_model_props(graph, metadata.encode())
    tiles = _sample_tiles(metadata)
    expected = predict(model, tiles)
    onnx.save(graph, path)
    agreement = _check(path, tiles, expected, tolerance=1e-3)
    if model.count_params() >= EIGHT_BIT_FROM:
        _store_in_eight_bits(graph.graph)
        onnx.save(graph, path)
        agreement = _check(path, tiles, expected, tolerance=0.1)
    return agreement


def _convert(model: keras.Model, metadata: Metadata) -> onnx.ModelProto:
    shape, count = model.input_shape[1:], len(metadata.characters)
    resizes = shape != metadata.geometry.tile_shape

    def choose(tiles: tf.Tensor, allowed: tf.Tensor) -> dict[str, tf.Tensor]:
        pixels = tf.cast(tiles, tf.float32)
        if resizes:
            pixels = tf.squeeze(tf.image.resize(tf.expand_dims(pixels, 3), shape), 3)
        logits = model(pixels, training=False)
        penalty = (allowed - 1) * FORBIDDEN
        if metadata.style != "lines":
            return {"glyphs": tf.argmax(logits + penalty, 1), "logits": logits}
        # A blank would beat an ill-fitting charset everywhere, so all characters decide where ink goes.
        inked = tf.reduce_max(logits, 1) > logits[:, 0] + BLANK_MARGIN
        best = tf.argmax(logits + (penalty - FORBIDDEN * (np.arange(count) == 0)), 1)
        return {"glyphs": best * tf.cast(inked, tf.int64), "logits": logits}

    signature = [
        tf.TensorSpec((None, *((None, None) if resizes else shape)), tf.uint8, "tiles"),
        tf.TensorSpec((count,), tf.float32, "allowed"),
    ]
    logging.getLogger("tf2onnx").setLevel(logging.ERROR)
    graph: onnx.ModelProto = tf2onnx.convert.from_function(tf.function(choose), signature, opset=17)[0]
    return graph


def _store_in_eight_bits(graph: onnx.GraphProto) -> None:
    """ONNX Runtime folds the weights back into floats as it loads them, so every device can run it."""
    restore = []
    for weights in list(graph.initializer):
        values = numpy_helper.to_array(weights)
        if values.dtype != np.float32 or values.ndim < 2 or values.size < 4096:
            continue
        per_output = (1, 2, 3) if values.ndim == 4 else 0
        step = np.maximum(np.abs(values).max(axis=per_output, keepdims=True) / 127, 1e-12)
        name = weights.name
        stored, steps, floats = (f"{name}/{part}" for part in ("int8", "step", "float"))
        weights.CopyFrom(numpy_helper.from_array(np.round(values / step).astype(np.int8), stored))
        graph.initializer.append(numpy_helper.from_array(step, steps))
        restore.append(helper.make_node("Cast", [stored], [floats], floats, to=onnx.TensorProto.FLOAT))
        restore.append(helper.make_node("Mul", [floats, steps], [name], f"{name}/restore"))
    nodes = [*restore, *graph.node]
    graph.ClearField("node")
    graph.node.extend(nodes)


def _sample_tiles(metadata: Metadata) -> Array:
    rng = np.random.default_rng(0)
    planes = [scenes.prepared(scenes.generated(rng), metadata) for _ in range(CHECKED_SCENES)]
    tiles = np.concatenate([metadata.geometry.slice(plane, metadata.geometry.touched(plane)) for plane in planes])
    return rng.choice(tiles, CHECKED_TILES)


def _check(path: Path, tiles: Array, expected: Array, tolerance: float) -> float:
    """A different glyph is no disagreement if Keras rated the two alike, to within `tolerance` of its spread."""
    network = open_classifier(path)
    glyphs = network.classify(tiles, np.ones(expected.shape[1], np.float32), len(tiles))
    shortfall = expected.max(axis=1) - expected[np.arange(len(tiles)), glyphs]
    error = max(shortfall.max() - BLANK_MARGIN, np.abs(network.logits(tiles) - expected).max()) / np.ptp(expected)
    if not error <= tolerance:
        raise AsciicamError(f"ONNX Runtime's scores differ from Keras' by {error:.1%}, so nothing was written")
    return float(np.mean(glyphs == expected.argmax(axis=1)))
