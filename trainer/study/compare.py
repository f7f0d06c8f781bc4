"""Trains the classic designs on one data set, and scores them beside the shipped networks."""

import pickle
import re
import warnings
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import keras
import numpy as np
from rich.console import Console
from rich.table import Table

from asciicam.arrays import Array
from asciicam.options import SHIPPED_MODELS
from asciicam.outputs.raster.raster import rasterise
from asciicam.render.catalogue import MODELS
from asciicam.render.networks.metadata import Metadata
from asciicam.render.text.frame import TextFrame
from trainer import storage
from trainer.data import pictures
from trainer.data.dataset import Dataset
from trainer.data.recipes import scenes
from trainer.study.designs import DESIGNS, Design
from trainer.training import batches, plots, recogniser
from trainer.training.evaluation import score
from trainer.training.glyph_task import GlyphTask
from trainer.training.loop import fit
from trainer.training.recogniser import Recogniser
from trainer.training.run import Run, Settings

LARGEST_SIDE = 32  # for designs with no input size of their own


def compare(dataset: Dataset, training_size: int, test_size: int, epochs: int) -> Path:
    """Print the table, and return the folder with the charts."""
    folder = storage.new_folder("compare")
    classes = dataset.about.classes
    dataset = replace(dataset, training_size=training_size)
    table = Table("design", "accuracy", "time per tile", "size", title=str(dataset.folder))
    drawings = {}
    for name, contender in _contenders(dataset, epochs, folder):
        result = score(contender, dataset, dataset.split.validation[:test_size])
        table.add_row(
            name,
            f"{result.accuracy:.1%}",
            f"{result.seconds_per_tile * 1e6:,.1f} us",
            f"{contender.size / 1000:,.0f} kB",
        )
        plots.confusion(result.confusion, classes, name, folder / f"confusion-{_slug(name)}.png")
        plots.roc_curves(result.labels, result.probabilities, classes, name, folder / f"roc-{_slug(name)}.png")
        if dataset.about.recipe == "scenes" and dataset.about.drawing:
            drawings[name] = _draw(contender, Metadata.decode(dataset.about.drawing))
    if drawings:
        plots.contact_sheet(drawings, 2).save(folder / "drawings.png")
    Console().print(table)
    return folder


def _contenders(dataset: Dataset, epochs: int, folder: Path) -> Iterator[tuple[str, Recogniser]]:
    for name, design in DESIGNS.items():
        print(f"Training the {name}", flush=True)
        yield name, trained(design, dataset, epochs, folder / _slug(name))
    if dataset.about.drawing:
        style = Metadata.decode(dataset.about.drawing).style
        for name in SHIPPED_MODELS:
            if (MODELS / f"{name}-{style}.onnx").exists():
                yield f"{name} (shipped)", recogniser.load(name, style)


def trained(design: Design, dataset: Dataset, epochs: int, folder: Path) -> Recogniser:
    about = dataset.about
    shape = design.shape or tuple(min(side, LARGEST_SIDE) for side in about.shape)
    keras.utils.set_random_seed(about.seed)
    model = design.build(shape, len(about.classes))
    if isinstance(model, keras.Model):
        folder.mkdir(exist_ok=True)
        settings = Settings(folder.name, [str(dataset.folder)], epochs, 64, 0.002, "cosine", validation_size=256)
        settings = replace(settings, training_size=dataset.training_size)
        run = Run(folder, settings, [about])
        fit(model, GlyphTask([dataset], settings), run, log=lambda _: None)
        return recogniser.of_run(run)
    return _fit_estimator(model, dataset, shape)


def _fit_estimator(estimator: Any, dataset: Dataset, shape: tuple[int, ...]) -> Recogniser:
    def features(tiles: Array) -> Array:
        return batches.resize(tiles, shape).reshape(len(tiles), -1) / np.float32(255)

    def probabilities(tiles: Array) -> Array:
        """Including the classes that the training tiles happened to lack."""
        shares = np.zeros((len(tiles), len(dataset.about.classes)), np.float32)
        shares[:, estimator.classes_] = estimator.predict_proba(features(tiles))
        return shares

    with warnings.catch_warnings(action="ignore"):  # about stopping before convergence, which is the budget
        estimator.fit(dataset.apply(features, dataset.split.train), dataset.labels[dataset.split.train])
    return Recogniser(dataset.about.classes, probabilities, len(pickle.dumps(estimator)))


def _draw(contender: Recogniser, metadata: Metadata) -> Array:
    plane = scenes.prepared(pictures.load(pictures.UNSEEN_PHOTO)[: 512 * 3 // 5], metadata)
    inked = metadata.geometry.touched(plane)
    glyphs = np.full(inked.shape, ord(" "), np.uint8)
    batches_of_tiles = np.array_split(metadata.geometry.slice(plane, inked), 12)
    chosen = np.concatenate([contender.probabilities(tiles).argmax(axis=1) for tiles in batches_of_tiles])
    glyphs[inked] = np.frombuffer(metadata.characters.encode(), np.uint8)[chosen]
    return rasterise(TextFrame(glyphs), (8, 16))


def _slug(name: str) -> str:
    return "-".join(re.findall(r"\w+", name.lower()))
