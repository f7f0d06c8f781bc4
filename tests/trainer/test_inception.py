"""InceptionV3 in the trainer: its design, and starting from the shipped weights."""

import keras
import numpy as np
import pytest

from asciicam import AsciicamError
from asciicam.render.catalogue import MODELS
from trainer.data.dataset import Dataset
from trainer.training import networks, recogniser, weights
from trainer.training.glyph_task import predict
from trainer.training.run import Run, Settings

SHIPPED = MODELS / "inception-lines.onnx"
HEAD_ONLY = "train", "--network", "inception", "--start-from", "inception", "--head-only"


def test_it_is_the_published_design_and_widening_keeps_its_function():
    narrow, wide = networks.inception((100, 100), 95, width=0.1), networks.inception((100, 100), 95)
    assert [layer.units for layer in wide.layers if isinstance(layer, keras.layers.Dense)] == [1024, 95]
    assert sum(isinstance(layer, keras.layers.Conv2D) for layer in wide.layers) == 94
    assert wide.count_params() == 23_997_759
    tiles = np.random.default_rng(0).uniform(0, 255, (8, 100, 100)).astype(np.float32)
    for _ in range(3):
        narrow(tiles, training=True)
    weights.widen(narrow, wide)
    expected = np.array(narrow(tiles))
    assert abs(np.array(wide(tiles)) - expected).max() < 1e-3 * abs(expected).max()


def test_the_shipped_weights_come_back_out_of_their_onnx_file(trainer, monkeypatch):
    monkeypatch.setattr(weights, "SAMPLES", 16)
    trainer("dataset", "--size", 1)
    model, tiles = networks.inception((100, 100), 95), Dataset.newest().tiles(np.arange(16))
    weights.take_over(model, Settings("inception", ["runs/scenes-1"], start_from="inception"))
    np.testing.assert_allclose(predict(model, tiles), recogniser.open_classifier(SHIPPED).logits(tiles), atol=0.01)


def test_head_only_changes_the_dense_layers_alone(trainer):
    trainer("dataset", "--size", 2)
    trainer(*HEAD_ONLY, "--training-size", 64, "--validation-size", 32, "--epochs", 2)
    run, shipped = Run.newest(), networks.inception((100, 100), 95)
    weights.take_over(shipped, run.settings)
    same = list(map(np.array_equal, run.load_model().get_weights(), shipped.get_weights(), strict=True))
    assert all(same[:-4]) and not any(same[-4:]) and max(run.scores) > 0.5
    assert "as `train` reported" in trainer("evaluate")


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["train", "--head-only"], "needs --network inception and --start-from"),
        ([*HEAD_ONLY, "--augment"], "does not use --augment"),
        (["train", "--start-from", "inception"], "needs --network inception"),
        (HEAD_ONLY, "other classes"),
    ],
)
def test_a_start_that_cannot_work_is_refused(trainer, arguments, reason):
    trainer("dataset", "--recipe", "fonts", "--size", 2)
    with pytest.raises(AsciicamError, match=reason):
        trainer(*arguments)
