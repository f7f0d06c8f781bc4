"""Model files."""

import shutil

import numpy as np
import onnx
import pytest

from asciicam import AsciicamError, Renderer
from asciicam.render.catalogue import MODELS, open_network
from tests.support.media import asciicam, disc, fails_with

COMPACT = MODELS / "compact-lines.onnx"


def altered(path, **entries):
    model = onnx.load(COMPACT)
    metadata = {entry.key: entry.value for entry in model.metadata_props}
    metadata |= {f"asciicam.{name}": value for name, value in entries.items()}
    onnx.helper.set_model_props(model, {name: value for name, value in metadata.items() if value})
    onnx.save(model, path)
    return path


@pytest.mark.parametrize(
    ("entries", "reason"),
    [
        ({"format": None}, "no asciicam.format"),
        ({"format": "2"}, "newer"),
        ({"cell": "[6, 8]"}, "but its graph takes"),
        ({"cell": "[4000, 8000]"}, "from 2 to 128"),
        ({"margin": "wide"}, "not a JSON list"),
        ({"characters": '" abc"'}, "but its graph takes"),
        ({"characters": '" \\u001b"'}, "printable ASCII"),
        ({"style": '"[red]"'}, "style must be"),
        ({"style": '"shaded-colour"'}, "tones"),
        ({"style": '"finder"'}, "must take `luma`"),
    ],
)
def test_a_model_that_misdescribes_itself_is_refused(tmp_path, entries, reason):
    with pytest.raises(AsciicamError, match=reason):
        open_network(altered(tmp_path / "model.onnx", **entries), "cpu")


def test_bad_model_files_give_one_line(tmp_path):
    (tmp_path / "junk.onnx").write_text("junk")
    fails_with(asciicam("--demo", "--model", tmp_path / "junk.onnx"), "junk.onnx", "refuses")
    fails_with(asciicam("--demo", "--model", tmp_path / "none.onnx"), "none.onnx", "cannot open")


def test_a_users_model_runs_like_a_shipped_one_in_its_own_style(tmp_path):
    own = shutil.copy(MODELS / "compact-shaded.onnx", tmp_path / "mine.onnx")
    done = asciicam("--demo", "--frames", 1, "--model", own)
    assert (done.stdout, done.stderr) == (asciicam("--demo", "--frames", 1, "--style", "shaded").stdout, "")
    assert "does not draw lines" in asciicam("--demo", "--frames", 1, "--model", own, "--style", "lines").stderr


def test_a_shipped_model_named_by_its_path_brings_no_notice():
    done = asciicam("--demo", "--frames", 1, "--model", COMPACT)
    assert (done.stdout, done.stderr) == (asciicam("--demo", "--frames", 1).stdout, "")


def test_a_folder_is_a_model_with_a_network_for_each_role(tmp_path):
    with pytest.raises(AsciicamError, match="holds no ONNX file"):
        Renderer(model=tmp_path).render(disc())
    shutil.copy(COMPACT, tmp_path / "a.onnx")
    shutil.copy(MODELS / "compact-shaded.onnx", tmp_path / "b.onnx")
    for style, name in (("lines", "a.onnx"), ("shaded", "b.onnx")):
        renderer = Renderer(style=style, model=tmp_path)
        assert (renderer.network.name, renderer.notices) == (str(tmp_path / name), [])
    shutil.copy(COMPACT, tmp_path / "c.onnx")
    with pytest.raises(AsciicamError, match=r"c\.onnx are both for lines"):
        Renderer(model=tmp_path).render(disc())


def test_a_model_is_slow_by_its_work_and_not_by_its_size(tmp_path):
    model = onnx.load(COMPACT)
    model.doc_string = "x" * (4 << 20)
    onnx.save(model, tmp_path / "large.onnx")
    assert not Renderer(model=tmp_path / "large.onnx").slow
    assert Renderer(model="inception", device="cpu").slow


def test_inception_draws_what_compact_draws_and_only_where_something_changed():
    renderer, shares = Renderer(40, model="inception", device="cpu"), []
    frame = renderer.render(disc(), shares.append)
    assert np.mean(frame.glyphs == Renderer(40).render(disc()).glyphs) > 0.95
    assert 0 < max(shares) < 1
    renderer.render(disc(), lambda _: pytest.fail("an unchanged frame reached the network"))
    assert (MODELS / "inception-lines.onnx").stat().st_size < 26e6
