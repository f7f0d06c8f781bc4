"""One function for each command. Keras takes seconds to import, so each imports what it needs."""

import shlex
from argparse import Namespace
from pathlib import Path
from typing import Any

from asciicam.errors import AsciicamError
from asciicam.options import SHIPPED_MODELS
from asciicam.render.catalogue import MODELS
from trainer import storage
from trainer.arguments import UsageError
from trainer.data.dataset import FINDER, Dataset, Description
from trainer.training.run import Run, Settings

QUICK_SIZES = {"scenes": 60, "finder": 200, "outlines": 40, "fonts": 100}
FULL_SIZES = {"scenes": 1500, "finder": 4000, "fonts": 1000}  # the other recipes take all that they find
# Changes to the published recipe, which is what `Settings` defaults to.
DEFAULTS: dict[str, dict[str, Any]] = {
    "compact": {"epochs": 8, "learning_rate": 0.01, "schedule": "cosine"},
    "inception": {},
    "finder": {"epochs": 100, "batch_size": 16, "learning_rate": 0.008, "schedule": "cosine"},
}
TIMED: dict[str, Any] = {"epochs": 10**9, "schedule": "cosine", "validation_size": 2000}
QUICK: dict[str, dict[str, Any]] = {
    "compact": {"epochs": 8, "batch_size": 256, "training_size": 40_000, "validation_size": 2000},
    "inception": {"epochs": 1, "batch_size": 16, "width": 0.25, "training_size": 960, "validation_size": 128},
    "finder": {"batch_size": 8, "validation_size": 10},
}
HEAD_ONLY: dict[str, Any] = {
    "epochs": 8,
    "batch_size": 256,
    "schedule": "cosine",
    "dropout": 0.2,
    "training_size": 30_000,
    "validation_size": 3000,
}
QUICK_FINDER_VIEWS = 4000
PUBLISHED_EPOCHS = 10
NOT_FOR_THE_FINDER = ("augment", "dropout")  # its views are always augmented


def dataset(args: Namespace) -> None:
    from asciicam.outputs.raster.fonts import checked_monospace
    from trainer.data import fonts, pictures
    from trainer.data.recipes import finder, folder, outlines, scenes, typefaces

    size = args.size or (QUICK_SIZES if args.quick else FULL_SIZES).get(args.recipe, 0)
    images = args.images or []
    if args.recipe == FINDER:
        outlined = finder.build(size, images, args.seed)
        print(f"{outlined.folder}: {len(outlined.pictures):,} outlined pictures{_counts(outlined.about)}")
        return
    if args.recipe == "scenes":
        faces = [checked_monospace(path) for path in args.font] if args.font else fonts.MONOSPACE
        built = scenes.build(args.style or "lines", size, pictures.photo_paths(images), faces, args.seed)
    elif args.recipe == "outlines":
        paths = fonts.find(args.fonts or [])
        built = outlines.build(paths[:: max(1, len(paths) // size)][:size] if size else paths, args.seed)
    elif args.recipe == "fonts":
        built = typefaces.build(fonts.find(args.fonts or []), size, args.seed)
    elif len(images) == 1:
        built = folder.build(images[0], args.seed)
    else:
        raise UsageError("the folder recipe needs one --images DIR, with a subfolder for each class")
    print(f"{built.folder}: {len(built):,} tiles in {len(built.about.classes)} classes{_counts(built.about)}")


def _counts(about: Description) -> str:
    return "".join(f"\n  {what}: {count:,}" for what, count in about.counts.items())


def train(args: Namespace) -> None:
    given = {name: value for name, value in vars(args).items() if name not in ("command", "quick")}
    given["data"] = [str(Path(folder)) for folder in given.get("data") or [Dataset.newest().folder]]
    first = Dataset.open(Path(given["data"][0])).about
    network = given.setdefault("network", FINDER if first.recipe == FINDER else "compact")
    defaults = DEFAULTS[network] | (HEAD_ONLY if "head_only" in given else {}) | (TIMED if "minutes" in given else {})
    if args.quick:
        defaults |= QUICK[network] | ({"width": 1} if given.get("start_from") == "inception" else {})
    if "head_only" in given and (network != "inception" or "start_from" not in given or "augment" in given):
        raise UsageError("--head-only needs --network inception and --start-from, and does not use --augment")
    if network == FINDER:
        if unused := [name for name in NOT_FOR_THE_FINDER if name in given]:
            raise UsageError(f"the finder does not use --{unused[0]}")
        if args.quick:
            pictures = first.counts.get("scenes", 1) + first.counts.get("photos", 0)
            defaults["epochs"] = max(1, QUICK_FINDER_VIEWS // pictures)

    from trainer.training import loop

    run = loop.train(Settings(**defaults | given))
    print(f"{run.folder}: best validation {run.metric} {max(run.scores):.2%}, after {run.seconds:,.0f} s of training")


def evaluate(args: Namespace) -> None:
    from trainer.training import evaluation, finder_evaluation, plots, recogniser

    run = _named_run(args.model) if args.model else Run.newest()
    if not (args.model or run):
        raise AsciicamError(f"no trained run under {storage.RUNS}/: run `python -m trainer train` first")
    folders = args.data or (run.settings.data if run else [Dataset.newest().folder])
    datasets = [Dataset.open(Path(folder)) for folder in folders]
    finds_lines = run.settings.network == FINDER if run else datasets[0].about.recipe == FINDER
    for each in datasets:
        each.check_teaches(finds_lines)

    if finds_lines:
        session = finder_evaluation.session_of(run or args.model)
        charts = run.folder if run else storage.new_folder("evaluation")
        finder_evaluation.evaluate(session, datasets, args.limit, charts)
    else:
        model = recogniser.of_run(run) if run else recogniser.load(args.model)
        charts = run.folder if run else storage.new_folder("evaluation")
        limit = args.limit or (run.settings.validation_size if run else None)
        accuracy = evaluation.evaluate(model, datasets, limit, charts)
        if run and not args.data:
            print(_beside_training(accuracy, run, limit))
    if run:
        plots.training_curves(run.history, charts / "curves.png")
    print(f"Charts are in {charts}")


def _beside_training(accuracy: float, run: Run, limit: int | None) -> str:
    mean = "Mean validation accuracy" if len(run.data) > 1 else "Validation accuracy"
    ours, reported = f"{accuracy:.2%}", f"{max(run.scores):.2%}"
    if ours == reported:
        return f"{mean} {ours}, as `train` reported"
    if limit != run.settings.validation_size:
        reason = "it scored another number of tiles"
    elif run.settings.mixed_precision:
        reason = "it computed in bfloat16"
    else:
        reason = "it rounded otherwise, or the data has changed"
    return f"{mean} {ours}; `train` reported {reported}, since {reason}"


def _named_run(model: str) -> Run | None:
    return Run.open(Path(model)) if model not in SHIPPED_MODELS and Path(model).is_dir() else None


def export_onnx(args: Namespace) -> None:
    run = Run.open(args.run) if args.run else Run.newest() or Run.open(MODELS / "checkpoints/compact-lines")
    if args.output and args.output.exists() and not args.force:
        raise AsciicamError(f"{args.output} already exists; choose another name, or add --force to replace it")
    shipped = run.folder.resolve().is_relative_to(MODELS.resolve())
    target = args.output or (storage.new_folder("export") if shipped else run.folder) / "model.onnx"

    from trainer.training.export import export

    agreement = export(run, target)
    print(f"{target}: {target.stat().st_size / 1000:,.0f} kB; {agreement:.1%} of its test answers are those of Keras")
    print(f"Try it with:\n  asciicam --model {shlex.quote(str(target))} --demo")


def classify(args: Namespace) -> None:
    from trainer.study.classify import classify
    from trainer.training import recogniser

    run = _named_run(args.model)
    model = recogniser.of_run(run) if run else recogniser.load(args.model)
    for path in args.pictures:
        print(classify(model, path, args.top, args.min_confidence))


def explain(args: Namespace) -> None:
    from trainer.study.explain import explain

    print(f"Pictures are in {explain(args.picture, args.model, args.edges)}")


def compare(args: Namespace) -> None:
    from trainer.data import fonts, pictures
    from trainer.data.recipes import scenes

    if args.published:
        from trainer.study.published import published

        size = (QUICK_SIZES if args.quick else FULL_SIZES)["fonts"]
        print(f"Its runs are in {published(size, args.epochs or PUBLISHED_EPOCHS)}")
        return
    if args.data:
        data = Dataset.open(args.data)
    else:
        found = (data for data in Dataset.all() if data.about.recipe == "scenes")
        photos = pictures.photo_paths([])
        data = next(found, None) or scenes.build("lines", QUICK_SIZES["scenes"], photos, fonts.MONOSPACE, seed=0)
    data.check_teaches(finding_lines=False)

    from trainer.study.compare import compare

    training_size, test_size, epochs = (2500, 1000, 3) if args.quick else (10_000, 2500, 5)
    print(f"Charts are in {compare(data, args.training_size or training_size, test_size, args.epochs or epochs)}")
