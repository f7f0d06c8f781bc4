"""The line finder's data, training and export, at a tiny size."""

import re
import shlex
from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from asciicam import AsciicamError, Renderer
from tests.support.media import asciicam, disc
from trainer.data.outlined import SCENES, Outlined
from trainer.data.scenes import KINDS, artwork
from trainer.data.scenes.canvas import Canvas
from trainer.data.views import Sampler


def outlined_photo(folder, name="disc"):
    folder.mkdir(exist_ok=True)
    Image.fromarray(disc()).save(folder / f"{name}.jpg")
    Image.fromarray(cv2.Canny(disc(), 50, 100)).save(folder / f"{name}.png")
    return folder


def test_dataset_train_evaluate_export_render(trainer, tmp_path):
    photos = outlined_photo(outlined_photo(tmp_path / "photos"), "other")
    (photos / "faces.tsv").write_bytes(b"\xef\xbb\xbfother\t100\t60\t80\t90\r\n\r\n")
    assert "faces: 1" in trainer("dataset", "--recipe", "finder", "--size", 38, "--images", photos)
    trainer("train", "--quick", "--epochs", 50)
    scores = re.findall(r"F-score ([\d.]+)% on (\w+)", trainer("evaluate"))
    assert [kind for _, kind in scores] == ["photos", "scenes"] and float(scores[0][0]) > 60
    assert {"curves.png", "samples.png"} <= {path.name for path in Path("runs/finder-1").iterdir()}

    command = shlex.split(trainer("export-onnx").splitlines()[-1])
    done = asciicam(*command[1:], "--frames", 1)
    assert done.stdout.strip() and not done.stderr
    assert done.stdout != asciicam("--demo", "--frames", 1).stdout
    ours, shipped = (Renderer(model=model).render(disc()).glyphs != 32 for model in (command[2], "compact"))
    assert (ours & shipped).sum() > 0.5 * (ours | shipped).sum()
    assert re.findall(r"F-score ([\d.]+)% on (\w+)", trainer("evaluate", command[2])) == scores


def test_the_finder_and_the_glyph_networks_refuse_each_others_data(trainer):
    trainer("dataset", "--recipe", "finder", "--size", 2)
    for arguments in (["train", "--network", "compact"], ["compare", "--data", "runs/outlined-1"]):
        with pytest.raises(AsciicamError, match="of no use to a network that names tiles"):
            trainer(*arguments)
    with pytest.raises(AsciicamError, match="does not use --augment"):
        trainer("train", "--augment")
    Path("runs/outlined-1/pictures.bin").write_bytes(b"short")
    with pytest.raises(AsciicamError, match="is damaged"):
        trainer("train")


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda folder: (folder / "disc.png").unlink(), "has no outlines"),
        (lambda folder: Image.new("L", (9, 9)).save(folder / "disc.png"), "differ in size"),
        (lambda folder: Image.new("L", disc().shape[1::-1], 255).save(folder / "disc.png"), "light lines on black"),
        (lambda folder: (folder / "faces.tsv").write_text("disc,1,2,3,4"), "line 1"),
    ],
)
def test_a_bad_folder_of_photos_is_refused_with_the_cause(trainer, tmp_path, spoil, reason):
    spoil(outlined_photo(tmp_path / "photos"))
    with pytest.raises(AsciicamError, match=reason):
        trainer("dataset", "--recipe", "finder", "--size", 1, "--images", "photos")


@given(st.sampled_from([kind for kind in KINDS if kind is not artwork.wall]), st.integers(0, 999))
def test_a_scenes_lines_lie_where_its_picture_changes(paint, seed):
    canvas = Canvas((128, 128))
    paint(canvas, np.random.default_rng(seed))
    picture = canvas.finish()
    contrast = cv2.morphologyEx(picture[..., :3].copy(), cv2.MORPH_GRADIENT, np.ones((13, 13))).max(axis=2)
    on_line = picture[..., 3] > 100
    assert (contrast[on_line] < 4).sum() <= 0.05 * on_line.sum()


@given(st.integers(0, 999))
def test_a_view_moves_the_lines_with_the_picture(seed):
    pixels = disc(ground=0, ink=255)
    sampler = Sampler([Outlined(np.dstack([pixels, cv2.Canny(pixels, 50, 100)]), [], SCENES)])
    view = sampler.view(0, np.random.default_rng(seed))
    grey = cv2.blur(view.pixels[..., 1], (3, 3))
    contrast = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((5, 5)))
    crest = view.lines > 0.7
    assert not crest.any() or np.median(contrast[crest]) > 1.5 * np.median(contrast[view.lines < 0.01])
