"""The training loop."""

import itertools
import math
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import keras
import numpy as np
from rich.console import Console
from rich.progress import Progress

from asciicam.threads import read_ahead
from trainer import storage
from trainer.data.dataset import FINDER, Dataset
from trainer.data.outlined import OutlinedSet
from trainer.training.finder_task import FinderTask
from trainer.training.glyph_task import GlyphTask, HeadTask
from trainer.training.run import Run, Settings
from trainer.training.tasks import Task
from trainer.training.weights import take_over

CHECKPOINT_SECONDS = 120
WARM_UP_STEPS = 100
BATCHES_AHEAD = 4
FEWEST_VALIDATIONS = 8  # a long run of few epochs, or of less than one, is validated this often all the same


def train(settings: Settings) -> Run:
    """Train a network, going on from an interrupted run with the same settings if there is one."""
    task = _task(settings)
    interrupted = (run for run in Run.all() if run.settings == settings and not run.finished)
    run = next(interrupted, None) or Run(storage.new_folder(settings.network), settings, task.data)
    keras.utils.set_random_seed(settings.seed)
    model = _build(task, "mixed_bfloat16" if settings.mixed_precision else "float32")
    if settings.start_from and (settings.head_only or not run.step):  # a checkpoint holds only what learns
        take_over(model, settings)
    fit(model, task, run)
    return run


def fit(whole: keras.Model, task: Task, run: Run, log: Callable[[str], None] = print) -> None:
    settings = run.settings
    # The best weights are saved from a twin without the optimiser's state, and in float32, which export needs.
    twin = _build(task, "float32") if settings.mixed_precision else keras.models.clone_model(whole)
    model = task.learner(whole)
    model.optimizer.build(model.trainable_variables)
    if run.step:
        log(f"Resuming {run.folder} at step {run.step}")
        with storage.reading(run.checkpoint):
            model.load_weights(run.checkpoint)

    total_steps = settings.epochs * task.epoch_steps
    milestones = min(FEWEST_VALIDATIONS, 1 + total_steps // WARM_UP_STEPS)

    def share_done() -> float:
        by_time = run.seconds / 60 / settings.minutes if settings.minutes else 0
        return max(by_time, run.step / total_steps)

    # A GPU learns from a batch in about the time that it takes to make one.
    upcoming = read_ahead((task.batch(model, step) for step in itertools.count(run.step)), BATCHES_AHEAD)
    started = time.monotonic() - run.seconds
    saved_at = run.seconds
    recent: list[dict[str, float]] = []  # the training figures since the last validation
    with closing(upcoming), Progress(console=Console(stderr=True), transient=True) as progress:
        bar = progress.add_task(f"Training {run.folder}", total=1)
        while not run.finished:
            before = share_done()
            model.optimizer.learning_rate = settings.learning_rate * _schedule(settings.schedule, before, run.step)
            model.reset_metrics()
            recent.append(model.train_on_batch(*next(upcoming), return_dict=True))
            run.step += 1
            run.seconds = time.monotonic() - started
            progress.update(bar, completed=share_done())

            at_milestone = int(share_done() * milestones) > int(before * milestones)
            validating = at_milestone or (task.validates_each_epoch and run.step % task.epoch_steps == 0)
            if validating:
                log(_validate(model, task, run, recent))
                if int(np.argmax(run.scores)) == len(run.scores) - 1:
                    _save_best(whole, twin, run)
                run.finished = share_done() >= 1 or _out_of_patience(run)
                recent = []
            if validating or run.seconds - saved_at > CHECKPOINT_SECONDS:
                _save_checkpoint(model, run)
                saved_at = run.seconds


def _task(settings: Settings) -> Task:
    datasets = [Dataset.open(Path(folder)) for folder in settings.data]
    for dataset in datasets:
        dataset.check_teaches(finding_lines=settings.network == FINDER)
    if settings.network == FINDER:
        return FinderTask([OutlinedSet(dataset.folder, dataset.about) for dataset in datasets], settings)
    return (HeadTask if settings.head_only else GlyphTask)(datasets, settings)


def _build(task: Task, precision: str) -> keras.Model:
    keras.config.set_dtype_policy(precision)
    model = task.build()
    keras.config.set_dtype_policy("float32")
    return model


def _schedule(name: str, share_done: float, step: int) -> float:
    if name == "constant":
        return 1
    return min(1, (step + 1) / WARM_UP_STEPS) * (1 + math.cos(math.pi * share_done)) / 2


def _validate(model: keras.Model, task: Task, run: Run, recent: list[dict[str, float]]) -> str:
    """Add to the history, and describe the result."""
    scores = task.validate(model)
    score = sum(scores) / len(scores)
    epoch = run.step / task.epoch_steps
    figures = {name: float(np.mean([step[name] for step in recent])) for name in recent[0]}
    run.history.append({"epoch": epoch, **figures, run.score_key: score})
    shown = " and ".join(f"{each:.1%}" for each in scores)
    return f"epoch {epoch:.2f}: loss {figures['loss']:.3f}, validation {run.metric} {shown}"


def _out_of_patience(run: Run) -> bool:
    best = run.history[int(np.argmax(run.scores))]
    return bool(run.settings.patience and run.history[-1]["epoch"] - best["epoch"] >= run.settings.patience)


def _save_best(model: keras.Model, twin: keras.Model, run: Run) -> None:
    draft = run.folder / "draft.keras"
    twin.set_weights(model.get_weights())
    twin.save(draft)
    draft.replace(run.best_weights)


def _save_checkpoint(model: keras.Model, run: Run) -> None:
    """The record names its checkpoint by step, so an interruption at any point leaves a matching pair."""
    if not run.finished:
        model.save_weights(run.checkpoint)
    run.save()
    for earlier in set(run.folder.glob("step-*")) - {run.checkpoint}:
        earlier.unlink()
