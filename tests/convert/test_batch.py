"""Several inputs: into a pipe, and each into its own file."""

import os
import signal
import subprocess
import threading
import time
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from asciicam.convert.batch import Batch
from asciicam.convert.plan import plan
from asciicam.sources.inputs import named
from asciicam.sources.opening import open_source
from tests.support.media import COMMAND, asciicam, disc
from tests.support.scripted import until
from tests.support.systems import posix_only


@pytest.fixture
def folder(tmp_path):
    for number, name in enumerate(["a.jpg", "a.png", "b {name} {0}.png", "more/A.png"]):
        (tmp_path / "in" / name).parent.mkdir(exist_ok=True)
        Image.fromarray(disc(100 + 30 * number)).save(tmp_path / "in" / name)
    return tmp_path


def test_a_pipe_gets_them_one_after_another(folder, clip):
    options = ["--cols", 20, "--frames", 2]
    done = asciicam("gone.png", "in/a.jpg", clip, *options, cwd=folder)
    assert done.stdout == "\f\n".join(asciicam(each, *options, cwd=folder).stdout for each in ("in/a.jpg", clip))
    assert done.returncode == 1 and done.stderr.count("\n") == 1 and "gone.png" in done.stderr


def test_each_gets_its_own_file_and_a_bad_one_is_reported(folder, clip):
    (folder / "in/bad.png").write_bytes((folder / "in/a.png").read_bytes()[:40])
    done = asciicam("in", clip, "in/more", "in/a.jpg", "--frames", 1, "-o", "new/{x}/{name}.txt", "--force", cwd=folder)
    assert done.returncode == 1 and str(Path("in/bad.png")) in done.stderr
    saved = {path.name: path.read_text() for path in (folder / "new/{x}").iterdir()}
    inputs = {"a": "in/a.jpg", "a-2": "in/a.png", "A-3": "in/more/A.png", "b {name} {0}": "in/b {name} {0}.png"}
    alone = asciicam(*inputs.values(), clip, "--frames", 1, cwd=folder).stdout.split("\f\n")
    assert saved == dict(zip([f"{name}.txt" for name in [*inputs, "disc"]], alone, strict=True))


def test_no_output_replaces_an_input(folder):
    before = {path: path.read_bytes() for path in folder.glob("in/*.*")}
    done = asciicam("in", "-o", "in/{name}.png", "--force", cwd=folder)
    assert done.returncode == 1 and done.stderr.count("never replaced") == 3
    assert before == {path: path.read_bytes() for path in folder.glob("in/*.*")}


def test_an_existing_output_stays_and_the_rest_go_on(folder):
    (folder / "a.txt").write_text("mine")
    done = asciicam("in/a.jpg", "in/b {name} {0}.png", "-o", "{name}.txt", cwd=folder)
    assert done.returncode == 1 and "--force" in done.stderr
    assert (folder / "a.txt").read_text() == "mine" and (folder / "b {name} {0}.txt").exists()


@posix_only("links")
def test_links_fool_no_plan(folder, monkeypatch):
    monkeypatch.chdir(folder)
    Path("x.png").symlink_to("y.png")
    os.link("in/a.png", "z.png")
    jobs = plan([named(name) for name in ("x.jpg", "y.jpg", "z.jpg", "in/a.png")], Path("{name}.png"))
    assert [job.output.name for job in jobs if not job.is_input] == ["x.png", "y-2.png", "a.png"]


PARTS = (["", "p/"], ["a", "A", "é", "É", "e\u0301"], ["", "-2", "-3"], [".png", ".jpg"])


@given(st.lists(st.tuples(*map(st.sampled_from, PARTS)).map("".join), min_size=8, max_size=24))
def test_outputs_are_all_different_on_any_file_system(inputs):
    jobs = plan([named(name) for name in inputs], Path("p/{name}.png"))
    outputs = [job.output.as_posix() for job in jobs if not job.is_input]
    assert {job.input.name for job in jobs} == set(inputs) and not set(outputs) & set(inputs)
    assert len({output.lower().replace("e\u0301", "é") for output in outputs}) == len(outputs)


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("https://me:secret@example.org/a/my%20cat.jpg?token=secret#secret", "my_cat"),
        ("https://example.org/%2e%2e%2f%2e%2e", "unnamed"),
        ("https://example.org/..%5c%00x.png", "_x"),
        ("rtsp://me:secret@example.org:554", "example.org_554"),
        ("https://example.org/" + "x" * 999, "x" * 60),
        ("...", "unnamed"),
        ("-", "stdin"),
    ],
)
def test_names_are_safe(source, name):
    assert named(source).stem == name


@posix_only("sending signals")
def test_ctrl_c_stops_the_whole_batch_and_leaves_whole_files(folder):
    count = 2000
    for number in range(count):
        os.link(folder / "in/a.jpg", folder / f"in/more/{number}.jpg")
    process = subprocess.Popen([*COMMAND, "in/more", "-o", "out/{name}.png"], cwd=folder, stderr=subprocess.PIPE)
    while not (folder / "out/3.png").exists():
        assert process.poll() is None
        time.sleep(0.01)
    process.send_signal(signal.SIGINT)
    assert (process.stderr.read(), process.wait(30)) == (b"", 130)
    saved = list((folder / "out").iterdir())
    assert len(saved) < count and all(path.stem.isdigit() for path in saved)
    for path in saved:
        with Image.open(path) as picture:
            picture.load()


def test_a_stopped_batch_waits_for_what_it_is_saving_and_not_for_what_it_is_opening(folder, monkeypatch):
    monkeypatch.setattr("asciicam.convert.batch.cores", lambda: 2)
    opening, saving, may_open = threading.Event(), threading.Event(), threading.Event()
    saved, closed = [], []

    def open_one(input):
        source = open_source(input, print)
        source.close = lambda: closed.append(input.stem)
        if input.stem == "slow-to-open":
            opening.set()
            may_open.wait(30)
        return source

    def save(source, output, progress):
        if output.stem == "slow-to-save":
            saving.set()
            time.sleep(0.3)
        saved.append(output.stem)

    def interrupt(_):
        assert opening.wait(30) and saving.wait(30)
        raise KeyboardInterrupt

    names = ["first", "slow-to-open", "slow-to-save"]
    inputs = [named((folder / "in/a.png").copy(folder / f"{name}.png")) for name in names]
    with pytest.raises(KeyboardInterrupt):
        Batch(open_one, save, print, interrupt).run(plan(inputs, folder / "{name}.txt"))
    assert saved == ["first", "slow-to-save"] and "slow-to-open" not in closed
    may_open.set()
    until(lambda: "slow-to-open" in closed)
    assert saved == ["first", "slow-to-save"]
