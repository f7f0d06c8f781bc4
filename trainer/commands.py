"""One function for each command. Keras takes seconds to import, so each imports what it needs."""

import shlex
from argparse import Namespace
from pathlib import Path
from typing import Any

from asciicam.errors import AsciicamError
from asciicam.render.models import MODELS
from trainer import storage
from trainer.data.dataset import Dataset
from trainer.training.run import Run, Settings

QUICK_SIZES = {"scenes": 60, "outlines": 40, "fonts": 100}
FULL_SIZES = {"scenes": 1500, "fonts": 1000}  # the other recipes take all that they find
# Changes to the published recipe, which is what `Settings` defaults to.
COMPACT: dict[str, Any] = {"epochs": 8, "learning_rate": 0.01, "schedule": "cosine"}
TIMED: dict[str, Any] = {"epochs": 10**9, "schedule": "cosine", "validation_size": 2000}
QUICK: dict[str, dict[str, Any]] = {
    "compact": {"epochs": 8, "batch_size": 256, "training_size": 40_000, "validation_size": 2000},
    "inception": {"epochs": 1, "batch_size": 16, "width": 0.25, "training_size": 960, "validation_size": 128},
}


def dataset(args: Namespace) -> None:
    from trainer.data import fonts, pictures
    from trainer.data.recipes import folder, outlines, scenes, typefaces

    size = args.size or (QUICK_SIZES if args.quick else FULL_SIZES).get(args.recipe, 0)
    if args.recipe == "scenes":
        built = scenes.build(args.style, size, pictures.photo_paths(args.images), args.seed)
    elif args.recipe == "outlines":
        paths = fonts.find(args.fonts)
        built = outlines.build(paths[:: max(1, len(paths) // size)][:size] if size else paths, args.seed)
    elif args.recipe == "fonts":
        built = typefaces.build(fonts.find(args.fonts), size, args.seed)
    elif len(args.images) == 1:
        built = folder.build(args.images[0], args.seed)
    else:
        raise AsciicamError("the folder recipe needs one --images DIR, with a subfolder for each class")
    counts = "".join(f"\n  {what}: {count:,}" for what, count in built.about.counts.items())
    print(f"{built.folder}: {len(built):,} tiles in {len(built.about.classes)} classes{counts}")


def train(args: Namespace) -> None:
    given = {name: value for name, value in vars(args).items() if name not in ("command", "quick")}
    given["data"] = [str(Path(folder)) for folder in given.get("data") or [Dataset.newest().folder]]
    defaults = COMPACT if args.network == "compact" else {}
    defaults = defaults | (TIMED if "minutes" in given else {}) | (QUICK[args.network] if args.quick else {})

    from trainer.training import loop

    run = loop.train(Settings(**defaults | given))
    best = max(entry["validation_accuracy"] for entry in run.history)
    print(f"{run.folder}: best validation accuracy {best:.1%}, after {run.seconds:,.0f} s of training")


def evaluate(args: Namespace) -> None:
    from trainer.training import evaluation, recogniser

    newest = None if args.model else Run.newest()
    if not (args.model or newest):
        raise AsciicamError(f"no trained run under {storage.RUNS}/: run `python -m trainer train` first")
    model = recogniser.of_run(newest) if newest else recogniser.load(args.model)
    folders = args.data or (model.run.settings.data if model.run else [Dataset.newest().folder])
    datasets = [Dataset.open(Path(folder)) for folder in folders]
    evaluation.evaluate(
        model, datasets, args.limit, model.run.folder if model.run else storage.new_folder("evaluation")
    )


def export_onnx(args: Namespace) -> None:
    run = Run.open(args.run) if args.run else Run.newest() or Run.open(MODELS / "checkpoints/compact-lines")
    if args.output and args.output.exists() and not args.force:
        raise AsciicamError(f"{args.output} already exists; choose another name, or add --force to replace it")
    shipped = run.folder.resolve().is_relative_to(MODELS.resolve())
    target = args.output or (storage.new_folder("export") if shipped else run.folder) / "model.onnx"

    from trainer.training.export import export

    agreement = export(run, target)
    print(f"{target}: {target.stat().st_size / 1000:,.0f} kB; it chooses Keras' glyph on {agreement:.1%} of test tiles")
    print(f"Try it with:\n  asciicam --model {shlex.quote(str(target))} --demo")


def classify(args: Namespace) -> None:
    from trainer.study.classify import classify
    from trainer.training import recogniser

    model = recogniser.load(args.model)
    for path in args.pictures:
        print(classify(model, path, args.top, args.min_confidence))


def compare(args: Namespace) -> None:
    from trainer.data import pictures
    from trainer.data.recipes import scenes

    if args.data:
        data = Dataset.open(args.data)
    else:
        found = (data for data in Dataset.all() if data.about.recipe == "scenes")
        data = next(found, None) or scenes.build("lines", QUICK_SIZES["scenes"], pictures.photo_paths([]), 0)

    from trainer.study.compare import compare

    training_size, test_size, epochs = (2500, 1000, 3) if args.quick else (10_000, 2500, 5)
    print(f"Charts are in {compare(data, args.training_size or training_size, test_size, args.epochs or epochs)}")
