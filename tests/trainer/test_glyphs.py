"""The trainer's commands at a tiny size, in one temporary folder."""

import json
import re
import shlex
import shutil
import string
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont, ImageOps

from asciicam import AsciicamError, Renderer
from asciicam.options import PRINTABLE
from asciicam.outputs.raster.fonts import BUNDLED_FONT, atlas
from asciicam.render.catalogue import MODELS
from benchmarks import scoring
from tests.support.media import asciicam, disc
from trainer import commands
from trainer.arguments import parse
from trainer.data import fonts, pictures
from trainer.data.dataset import Dataset
from trainer.data.fitter import Blur, Fitter
from trainer.data.recipes import outlines
from trainer.study.designs import DESIGNS, PUBLISHED_SMALL_CNN
from trainer.training import export, glyph_task, loop
from trainer.training.run import Run, Settings

STORED = Path(__file__).parent.parent / "stored"


def test_dataset_train_evaluate_export_render(trainer):
    trainer("dataset", "--size", 12)
    accuracy = re.search(r"accuracy ([\d.]+)%, after", trainer("train", "--quick"))[1]
    report = trainer("evaluate")
    blanks = np.mean(Dataset.newest().labels[Dataset.newest().split.validation[:2000]] == 0)
    assert f"{accuracy}% on the validation split" in report and f"{blanks:.1%} of them ' ', the commonest" in report
    assert float(accuracy) > 60 and "as `train` reported" in report
    assert "since it scored another number of tiles" in trainer("evaluate", "--limit", 7)
    charts = {"curves.png", "confusion-scenes.png", "tiles-scenes.png"}
    assert charts <= {path.name for path in Path("runs/compact-1").iterdir()}
    command = shlex.split(trainer("export-onnx").splitlines()[-1])
    assert command[:3] == ["asciicam", "--model", "runs/compact-1/model.onnx"]
    assert asciicam(*command[1:], "--frames", 1).stdout.strip()
    ours, shipped = (Renderer(model=model).render(disc()).glyphs != 32 for model in (command[2], "compact"))
    assert (ours & shipped).sum() > 0.7 * (ours | shipped).sum()


def test_a_painted_network_learns_to_paint(trainer):
    trainer("dataset", "--size", 12, "--style", "painted")
    trainer("train", "--quick")
    trainer("export-onnx")
    photo = pictures.load(pictures.photo_paths([])[0])
    renderer = Renderer(60, "painted", model="runs/compact-1/model.onnx")
    frame = renderer.render(photo)
    blank = replace(frame, glyphs=np.full_like(frame.glyphs, 32))
    ours, colours_alone = (scoring.lost_detail(scoring.shown(each, BUNDLED_FONT), photo) for each in (frame, blank))
    assert renderer.network.name != "compact" and ours < 0.8 * colours_alone


def test_a_step_that_comes_too_early_says_what_to_run(tmp_path):
    done = subprocess.run([sys.executable, "-m", "trainer", "train"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1 and done.stderr.count("\n") == 1 and "trainer dataset" in done.stderr


def test_tensorflow_starts_quietly(tmp_path):
    command = [sys.executable, "-m", "trainer", "export-onnx"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_explain_saves_the_steps_and_the_tiles(trainer):
    trainer("explain", "--model", "compact", "--edges", "canny")
    assert {path.name for path in Path("runs/explanation-1").iterdir()} == {"steps.png", "tiles.png"}
    Image.new("L", (90, 90)).save("blank.png")
    with pytest.raises(AsciicamError, match="no lines"):
        trainer("explain", "blank.png", "--model", "compact")


def test_data_sets_are_seeded(trainer):
    for seed in (1, 1, 2):
        trainer("dataset", "--size", 2, "--style", "shaded-colour", "--seed", seed)
    first, again, other = (Path(f"runs/scenes-{number}/tiles.bin").read_bytes() for number in (1, 2, 3))
    assert first == again != other


def test_an_interrupted_training_resumes_to_the_same_weights(trainer, monkeypatch):
    trainer("dataset", "--size", 2)
    settings, schedule = Settings("compact", ["runs/scenes-1"], epochs=4, batch_size=64), loop._schedule
    whole = loop.train(settings)

    def interrupting(name, share_done, step):
        if step == whole.step * 2 // 3:
            raise KeyboardInterrupt
        return schedule(name, share_done, step)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(loop, "_schedule", interrupting)
        loop.train(settings)
    assert 0 < Run.newest().step < whole.step
    resumed = loop.train(settings)
    assert resumed.folder.name == "compact-2"
    for ours, theirs in zip(resumed.load_model().get_weights(), whole.load_model().get_weights(), strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-5)


def test_training_options(trainer):
    trainer("dataset", "--recipe", "outlines", "--size", 3)
    trainer("train", "--augment", "--dropout", 0.2, "--mixed-precision", "--learning-rate", 0, "--patience", 1)
    run = Run.newest()
    assert run.history[-1]["epoch"] == 2 and run.load_model().layers[-3].compute_dtype == "float32"
    assert "Try it" in trainer("export-onnx")
    trainer("train", "--minutes", 0.02)
    assert Run.newest().finished and Run.newest().seconds >= 1.2


@pytest.mark.parametrize("style", ["lines", "finder", "shaded", "shaded-colour", "painted"])
def test_each_shipped_checkpoint_exports_to_its_shipped_model(trainer, style):
    shipped = MODELS / f"compact-{style}.onnx"
    run = [] if style == "lines" else [MODELS / f"checkpoints/compact-{style}"]
    with pytest.raises(AsciicamError, match="--force"):
        trainer("export-onnx", *run, "-o", shipped)
    trainer("export-onnx", *run)
    settings = {
        "style": {"finder": "lines", "shaded-colour": "shaded"}.get(style, style),
        "color": "none" if style == "shaded" else "truecolor",
    }
    exported, expected = (Renderer(model=model, **settings) for model in ("runs/export-1/model.onnx", "compact"))
    assert exported.network.name != "compact" and exported.render(disc()).ansi() == expected.render(disc()).ansi()


def test_export_writes_nothing_unless_onnx_agrees_with_keras(trainer, monkeypatch):
    monkeypatch.setattr(export, "predict", lambda model, tiles: glyph_task.predict(model, tiles)[::-1])
    with pytest.raises(AsciicamError, match="differ from Keras"):
        trainer("export-onnx", "-o", "model.onnx")
    assert not list(Path().iterdir())


def test_eight_bit_weights_draw_alike(trainer, monkeypatch):
    monkeypatch.setattr(export, "EIGHT_BIT_FROM", 0)
    trainer("export-onnx", "-o", "small.onnx")
    assert Path("small.onnx").stat().st_size < 0.7 * (MODELS / "compact-lines.onnx").stat().st_size
    assert np.mean(Renderer(model="small.onnx").render(disc()).glyphs == Renderer().render(disc()).glyphs) > 0.99


def test_data_sets_of_format_1_still_open_and_newer_ones_are_refused(tmp_path):
    dataset = Dataset.open(STORED / "dataset-1")
    assert dataset.labels.tolist() == [1, 0] and dataset.costs.tolist() == [[2.5, 0], [0, 1]]
    assert dataset.tiles(np.arange(2)).tolist() == [[[255, 0, 0]], [[0, 255, 255]]]
    (tmp_path / "dataset.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(AsciicamError, match="format 99"):
        Dataset.open(tmp_path)


def test_models_and_runs_of_format_1_still_draw(trainer):
    stored = Renderer(model=STORED / "lines-1.onnx")
    ours, shipped = (renderer.render(disc()).glyphs != 32 for renderer in (stored, Renderer()))
    assert not stored.notices and (ours & shipped).sum() > 0.7 * (ours | shipped).sum()
    trainer("export-onnx", STORED / "run-1", "-o", "again.onnx")
    assert Renderer(model="again.onnx").render(disc()).text == stored.render(disc()).text
    assert max(Run.open(STORED / "run-1").scores) == pytest.approx(0.945, abs=0.001)
    shaded = Renderer(style="shaded", model=STORED / "shaded-colour-1.onnx")
    assert not shaded.notices and len(set(shaded.render(disc()).text)) > 5


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("dataset-1/dataset.json", b"[]"),
        ("dataset-1/dataset.json", b'{"format": 1}'),
        ("dataset-1/tiles.bin", b"x"),
        ("dataset-1/labels.bin", b"\x63\0\0\0"),
        ("dataset-1/groups.bin", b""),
        ("dataset-1/costs.bin", b"odd"),
        ("run-1/run.json", b'{"format": 1, "settings": 3}'),
        ("run-1/run.json", b"\xff"),
        ("run-1/model.keras", b"PK"),
    ],
)
def test_a_damaged_run_or_data_set_is_named(trainer, name, content):
    shutil.copytree(STORED, "stored")
    Path("stored", name).write_bytes(content)
    command = ["export-onnx", "stored/run-1"] if "run-1" in name else ["train", "--data", "stored/dataset-1"]
    with pytest.raises(AsciicamError, match=f"{name.partition('/')[0]}.* is damaged"):
        trainer(*command)


@pytest.mark.parametrize(
    "arguments",
    [
        "--fonts .",
        "--recipe finder --style lines",
        "--recipe finder --font a.ttf",
        "--recipe outlines --images .",
        "--recipe fonts --font a.ttf",
        "--recipe folder --images . --size 3",
    ],
)
def test_an_option_that_a_recipe_does_not_use_is_a_usage_error(capsys, arguments):
    with pytest.raises(SystemExit, match="2"):
        parse(["dataset", *arguments.split()])
    assert f"does not use {arguments.split()[-2]};" in capsys.readouterr().err


def test_glyphs_are_fitted_to_the_font_that_is_named(trainer):
    trainer("dataset", "--size", 2)
    trainer("dataset", "--size", 2, "--font", fonts.MONOSPACE[-1])
    general, own = (Dataset.open(Path(f"runs/scenes-{number}")) for number in (1, 2))
    assert (general.about.counts["fonts"], own.about.counts["fonts"]) == (10, 1)
    assert 0.3 < np.mean(general.labels == own.labels) < 1


@pytest.mark.parametrize(
    ("font", "reason"),
    [(fonts.PACKAGED / "DejaVuSans.ttf", "not a monospace"), (__file__, "not a TrueType"), ("no.ttf", "No such file")],
)
def test_a_font_that_no_terminal_could_use_is_refused(trainer, font, reason):
    with pytest.raises(AsciicamError, match=reason):
        trainer("dataset", "--font", font)


def test_the_fitter_recovers_text():
    glyphs = atlas((6, 12)) / np.float32(255)
    text = np.array([[PRINTABLE.index(char) for char in row] for row in ("/-\\ #", "\\_/ @")])
    target = glyphs[text].swapaxes(1, 2).reshape(1, 24, 30)
    assert np.array_equal(Fitter(glyphs[:, None], [Blur(0.6, 0.6)]).costs(target).argmin(axis=2), text)


def test_outlines_skip_and_count_unusable_fonts(trainer, tmp_path):
    (broken := tmp_path / "broken.ttf").write_text("no font")
    copy = Path(shutil.copy(BUNDLED_FONT, tmp_path))
    others = [fonts.PACKAGED / name for name in ("cmex10.ttf", "STIXSizOneSymReg.ttf")]
    dataset = outlines.build([BUNDLED_FONT, copy, broken, *others], seed=0)
    skipped = Counter(["duplicate fonts", "broken fonts", "symbol fonts", "fonts without Latin letters"])
    assert Counter(dataset.about.counts) == skipped + Counter(["fonts used"])
    tiles = dataset.tiles(np.arange(95))
    assert tiles.shape == (95, 100, 100) and not tiles[0].any() and tiles[1:].any(axis=(1, 2)).all()
    assert not tiles[:, :4].any() and not tiles[:, -4:].any()
    assert (len(dataset.split.train), len(dataset.split.validation)) == (76, 19)


def letter(char, path, invert=False, size=40):
    picture = Image.new("L", (64, 64), 255)
    ImageDraw.Draw(picture).text((32, 32), char, 0, ImageFont.load_default(size), anchor="mm")
    path.parent.mkdir(parents=True, exist_ok=True)
    (ImageOps.invert(picture) if invert else picture).save(path)
    return path


def test_classify_with_the_shipped_inception(trainer, tmp_path):
    chars = "AR7henu"
    paths = [letter(char, tmp_path / f"{index}.png", invert=index % 2) for index, char in enumerate(chars)]
    (tmp_path / "t.pgm").write_text("P2\n5 7\n1\n0 0 0 0 0\n" + "1 1 0 1 1\n" * 6)
    assert re.findall(r": '(.)'", trainer("classify", *paths, "t.pgm")) == [*chars, "T"]
    assert "not recognised" in trainer("classify", paths[0], "--min-confidence", 1)


def test_a_folder_of_classes_can_be_trained_on_and_classified(trainer, tmp_path):
    for char in "TU":
        for size in range(30, 50):
            letter(char, tmp_path / "letters" / f"${char}" / f"{size}.png", size % 2, size)
    trainer("dataset", "--recipe", "folder", "--images", "letters")
    trainer("train", "--epochs", 60)
    assert "100.00%" in trainer("evaluate")
    assert ": '$U'" in trainer("classify", letter("U", tmp_path / "u.png"), "--model", "runs/compact-1")
    with pytest.raises(AsciicamError, match="does not teach drawing"):
        trainer("export-onnx")


def test_the_font_task(trainer):
    trainer("dataset", "--recipe", "fonts", "--size", 10)
    dataset = Dataset.newest()
    assert np.bincount(dataset.labels).tolist() == [10] * 13 and dataset.about.shape == (32, 32)
    assert all(name[0] in string.ascii_letters for name in dataset.about.classes)


def test_compare_scores_and_plots_every_design(trainer):
    trainer("dataset", "--size", 1)
    table = trainer("compare", "--quick", "--training-size", 200, "--epochs", 1)
    assert len(re.findall(r"\d%", table)) == len(DESIGNS) + 2
    charts = Counter(path.stem.partition("-")[0] for path in Path("runs/compare-1").glob("*.png"))
    assert charts == {"confusion": len(DESIGNS) + 2, "roc": len(DESIGNS) + 2, "drawings": 1}


def test_the_published_experiments(trainer, monkeypatch):
    monkeypatch.setitem(commands.QUICK_SIZES, "fonts", 8)
    monkeypatch.setenv("COLUMNS", "200")
    table = trainer("compare", "--published", "--quick", "--epochs", 1)
    assert len(re.findall(r"\d\.\d%", table)) == 9
    assert PUBLISHED_SMALL_CNN.build((32, 32), 13).count_params() == 420_685
