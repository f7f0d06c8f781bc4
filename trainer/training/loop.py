"""The training loop."""

import itertools
import math
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import keras
import numpy as np
from rich.console import Console
from rich.progress import Progress

from asciicam.arrays import Array
from asciicam.convert.read_ahead import read_ahead
from asciicam.errors import AsciicamError
from trainer import storage
from trainer.data.dataset import Dataset
from trainer.training import batches
from trainer.training.networks import NETWORKS, widen
from trainer.training.run import Run, Settings

CHECKPOINT_SECONDS = 120
FEWEST_VALIDATIONS = 8  # a long run of few epochs, or of less than one, is validated this often all the same


def train(settings: Settings) -> Run:
    """Train a network, going on from an interrupted run with the same settings if there is one."""
    datasets = [replace(Dataset.open(Path(folder)), training_size=settings.training_size) for folder in settings.data]
    if any(dataset.about.classes != datasets[0].about.classes for dataset in datasets):
        raise AsciicamError("these data sets have different classes, so one network cannot learn them together")
    interrupted = (run for run in Run.all() if run.settings == settings and not run.finished)
    run = next(interrupted, None) or Run(storage.new_folder(settings.network), settings, [d.about for d in datasets])
    keras.utils.set_random_seed(settings.seed)
    model = _build(run, "mixed_bfloat16" if settings.mixed_precision else "float32")
    if settings.start_from and not run.step:
        earlier = Run.open(Path(settings.start_from))
        if earlier.settings.network != settings.network or earlier.settings.width > settings.width:
            raise AsciicamError(f"--start-from needs a run of the {settings.network} network that is no wider")
        widen(earlier.load_model(), model)
    fit(model, datasets, run)
    return run


def fit(model: keras.Model, datasets: list[Dataset], run: Run, log: Callable[[str], None] = print) -> None:
    settings = run.settings
    soft = any(dataset.costs is not None for dataset in datasets)
    loss = keras.losses.CategoricalCrossentropy if soft else keras.losses.SparseCategoricalCrossentropy
    model.compile(keras.optimizers.Adam(settings.learning_rate), loss(from_logits=True), metrics=["accuracy"])
    model.optimizer.build(model.trainable_variables)
    if run.step:
        log(f"Resuming {run.folder} at step {run.step}")
        model.load_weights(run.checkpoint)

    epoch_steps = batches.steps_per_epoch(datasets[0], max(1, settings.batch_size // len(datasets)))

    milestones = min(FEWEST_VALIDATIONS, 1 + settings.epochs * epoch_steps // 100)

    def share_done() -> float:
        by_time = run.seconds / 60 / settings.minutes if settings.minutes else 0
        return max(by_time, run.step / (settings.epochs * epoch_steps))

    def batch(step: int) -> tuple[Array, Array]:
        shape = model.input_shape[1:]
        return batches.batch(datasets, step, settings.batch_size, shape, settings.seed, settings.augment)

    # The best weights are saved from a twin without the optimiser's state, and in float32, which export needs.
    twin = _build(run, "float32") if settings.mixed_precision else keras.Model(model.inputs[0], model.outputs[0])
    # A GPU learns from a batch in about the time that it takes to make one.
    upcoming = read_ahead((batch(step) for step in itertools.count(run.step)), 4)
    started, saved_at, recent = time.monotonic() - run.seconds, run.seconds, []
    with closing(upcoming), Progress(console=Console(stderr=True), transient=True) as progress:
        bar = progress.add_task(f"Training {run.folder}", total=1)
        while not run.finished:
            before = share_done()
            model.optimizer.learning_rate = settings.learning_rate * _schedule(settings.schedule, before, run.step)
            model.reset_metrics()
            recent.append(model.train_on_batch(*next(upcoming)))
            run.step, run.seconds = run.step + 1, time.monotonic() - started
            progress.update(bar, completed=share_done())

            milestone = int(share_done() * milestones) > int(before * milestones)
            if validated := milestone or run.step % epoch_steps == 0:
                mean_loss, accuracy = np.mean(recent, axis=0).tolist()
                figures = {"epoch": run.step / epoch_steps, "loss": mean_loss, "accuracy": accuracy}
                log(_validate(model, twin, datasets, run, figures))
                run.finished, recent = share_done() >= 1 or _out_of_patience(run), []
            if validated or run.seconds - saved_at > CHECKPOINT_SECONDS:
                _save_checkpoint(model, run)
                saved_at = run.seconds


def predict(model: keras.Model, tiles: Array) -> Array:
    """Logits for uint8 tiles of any size."""
    logits: Array = model.predict_on_batch(batches.resize(tiles.astype(np.float32), model.input_shape[1:]))
    return logits


def _build(run: Run, precision: str) -> keras.Model:
    keras.config.set_dtype_policy(precision)
    about, settings = run.data[0], run.settings
    model = NETWORKS[settings.network](about.shape, len(about.classes), settings.dropout, settings.width)
    keras.config.set_dtype_policy("float32")
    return model


def _schedule(name: str, share_done: float, step: int) -> float:
    if name == "constant":
        return 1
    return min(1, (step + 1) / 100) * (1 + math.cos(math.pi * share_done)) / 2


def _validate(
    model: keras.Model, twin: keras.Model, datasets: list[Dataset], run: Run, figures: dict[str, float]
) -> str:
    """Add to the history, keep the weights if they are the best so far, and describe the result."""
    accuracies = []
    for dataset in datasets:
        indices = dataset.split.validation[: run.settings.validation_size]
        guesses = dataset.apply(lambda tiles: predict(model, tiles).argmax(axis=1), indices)
        accuracies.append(float(np.mean(guesses == dataset.labels[indices])))
    score = sum(accuracies) / len(accuracies)
    if all(score > earlier["validation_accuracy"] for earlier in run.history):
        twin.set_weights(model.get_weights())
        twin.save(draft := run.folder / "draft.keras")
        draft.replace(run.best_weights)
    run.history.append({**figures, "validation_accuracy": score})
    shown = " and ".join(f"{accuracy:.1%}" for accuracy in accuracies)
    return f"epoch {figures['epoch']:.2f}: loss {figures['loss']:.3f}, validation accuracy {shown}"


def _out_of_patience(run: Run) -> bool:
    best = max(run.history, key=lambda entry: entry["validation_accuracy"])
    return bool(run.settings.patience and run.history[-1]["epoch"] - best["epoch"] >= run.settings.patience)


def _save_checkpoint(model: keras.Model, run: Run) -> None:
    """The record names its checkpoint by step, so an interruption at any point leaves a matching pair."""
    if not run.finished:
        model.save_weights(run.checkpoint)
    run.save()
    for earlier in set(run.folder.glob("step-*")) - {run.checkpoint}:
        earlier.unlink()
