"""`asciicam.open` and `asciicam.save`, and the programs that show them."""

import _thread
import itertools
import json
import re
import shutil
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import av
import numpy as np
import pytest
from PIL import Image

import asciicam
from asciicam.outputs.formats.text import TextWriter
from asciicam.sources.video.container import PyAvFile
from tests import ROOT
from tests.support import media, servers
from tests.support.media import disc, frames_of, number_of, numbered, write_clip
from tests.support.scripted import PATIENCE, Scripted, until

PAGE_CODE = re.findall(r"```python\n(.*?)```", (ROOT / "docs/guides/python.md").read_text(), re.DOTALL)
RENDERER = asciicam.Renderer(20)


def python(*arguments, folder=None):
    done = subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, text=True, timeout=120)
    said = done.stderr.replace("Failed to create DXGI factory.\n", "")  # by ONNX Runtime, under Wine with no display
    assert (done.returncode, said) == (0, "")
    return done.stdout


def frame_times(cast):
    """The last is when the last frame ends."""
    return [json.loads(line)[0] for line in cast.read_text().splitlines()[1:]]


def test_importing_it_loads_no_library():
    loaded = python("-c", "import asciicam, sys; print(*sys.modules)").split()
    assert "asciicam" in loaded and not {"numpy", "cv2", "onnxruntime", "av", "PIL", "rich", "textual"} & set(loaded)
    assert all(getattr(asciicam, name) for name in asciicam.__all__)


def test_open_gives_every_frame_with_its_time(tmp_path):
    times = [0, 0.04, 0.5, 0.6]
    with asciicam.open(write_clip(tmp_path / "a.mkv", [numbered(n) for n in range(4)], times)) as video:
        assert video.name == "a.mkv"
        assert [frame.time for frame in video] == pytest.approx(times)
        assert [number_of(frame) for frame in video.frames(start=0.3)] == [1, 2, 3]
        unfinished = iter(video)
        next(unfinished)
    assert list(unfinished) == []
    with pytest.raises(asciicam.AsciicamError, match="closed"):
        list(video)


def test_open_and_a_renderer_give_what_the_command_does(clip):
    renderer = asciicam.Renderer(40, color="none")
    with asciicam.open(clip) as video:
        assert "\f\n".join(renderer.render(frame).text for frame in video) == media.asciicam(clip, "--cols", 40).stdout


def test_open_refuses_what_it_cannot_read(clip):
    for arguments in ({}, {"source": clip, "camera": 0}, {"camera": "front"}):
        with pytest.raises(ValueError, match="camera"):
            asciicam.open(**arguments)
    with pytest.raises(asciicam.AsciicamError, match=r"cannot open gone\.mp4"):
        asciicam.open("gone.mp4")
    with pytest.raises(asciicam.AsciicamError, match="no camera 999"):
        next(iter(asciicam.open(camera=999)))  # only Linux knows before it is read


def test_damage_is_logged(tmp_path, caplog):
    path = write_clip(tmp_path / "a.mkv", [disc(100 + n) for n in range(50)])
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with asciicam.open(path) as video:
        assert list(video)
    assert "a.mkv is damaged" in caplog.text


@pytest.mark.parametrize("suffix", [".txt", ".cast"])
def test_save_writes_what_the_command_does(clip, tmp_path, suffix):
    asciicam.save(clip, ours := tmp_path / f"a{suffix}", start=1.5)
    media.asciicam(clip, "--start", 1.5, "--style", "lines", "-o", theirs := tmp_path / f"b{suffix}")
    assert ours.read_bytes() == theirs.read_bytes()


@pytest.mark.parametrize(
    ("options", "times"),
    [
        ({"start": 1, "end": 1.12}, [0, 0.04, 0.08, 0.12]),
        ({"start": 1.02, "end": 1.1}, [0, 0.02, 0.06, 0.08]),
        ({"start": 1.92, "end": 99}, [0, 0.04, 0.08]),
        ({"start": 1.96, "end": 2.08, "loop": True}, [0, 0.04, 0.08, 0.12]),
        ({"end": 1, "frames": 2}, [0, 0.04, 0.08]),
    ],
)
def test_save_cuts_at_start_and_end(clip, tmp_path, options, times):
    shares = []
    asciicam.save(clip, path := tmp_path / "a.cast", RENDERER, progress=shares.append, **options)
    assert frame_times(path) == pytest.approx(times)
    assert shares == sorted(shares) and shares[-1] == pytest.approx(1)


def test_a_frame_that_is_on_show_at_the_end_lasts_until_then(tmp_path):
    clip = write_clip(tmp_path / "a.mkv", [numbered(n) for n in range(3)], [0, 0.04, 3])
    asciicam.save(clip, path := tmp_path / "a.cast", RENDERER, end=2)
    assert frame_times(path) == pytest.approx([0, 0.04, 2])


def test_sound_is_cut_with_the_picture(beeps, tmp_path):
    asciicam.save(beeps, path := tmp_path / "a.mp4", RENDERER, start=1, end=2.4)
    with av.open(path) as result:
        samples = np.hstack([frame.to_ndarray()[0] for frame in result.decode(audio=0)])
    loud = np.flatnonzero(abs(samples) > 0.2) / 48000
    assert len(samples) / 48000 == pytest.approx(1.4, abs=0.03)
    assert (loud[0], loud[-1]) == pytest.approx((0.48, 0.52), abs=0.025)


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("a.avi", {}, "must end in"),
        ("a.txt", {"start": -1}, "start must"),
        ("a.txt", {"start": 2, "end": 2}, "end must"),
        ("a.txt", {"frames": 0}, "frames must"),
    ],
)
def test_save_refuses_bad_arguments(clip, tmp_path, name, options, cause):
    with pytest.raises(ValueError, match=cause):
        asciicam.save(clip, tmp_path / name, **options)
    assert not list(tmp_path.iterdir())


def test_save_never_replaces_its_input_and_leaves_a_given_video_open(clip, tmp_path):
    with asciicam.open(path := shutil.copy(clip, tmp_path)) as video:
        with pytest.raises(asciicam.AsciicamError, match="is the input"):
            asciicam.save(video, path, force=True)
        assert len(list(video)) == 50


def test_save_works_on_any_thread_and_leaves_none_behind(clip, tmp_path):
    others = set(threading.enumerate())
    with ThreadPoolExecutor(1) as pool:
        pool.submit(asciicam.save, clip, path := tmp_path / "a.gif", RENDERER, frames=3).result()
    assert len(frames_of(path)) == 3
    until(lambda: set(threading.enumerate()) <= others)


def test_ctrl_c_during_a_write_waits_for_it_and_the_file_is_kept(tmp_path, monkeypatch):
    write = TextWriter._write_frame

    def interrupted_write(writer, *arguments):
        if writer.frames == 2:
            signal.raise_signal(signal.SIGINT)
        write(writer, *arguments)

    monkeypatch.setattr(TextWriter, "_write_frame", interrupted_write)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            asciicam.save(asciicam.Video(Scripted()), path := tmp_path / "a.txt", RENDERER)
    finally:
        assert signal.signal(signal.SIGINT, before) is signal.default_int_handler
    assert path.read_text().count("\f") == 2


@pytest.mark.parametrize("code", PAGE_CODE, ids=range(len(PAGE_CODE)))
def test_the_code_in_the_python_guide_runs(code, clip, tmp_path, terminal):
    shutil.copy(clip, tmp_path / "clip.mp4")
    Image.fromarray(disc()).save(tmp_path / "horse.png")
    if "AsciiVideo" in code:
        app = terminal(command=[sys.executable, "-c", code]).until("Cinema")
        assert app.until(lambda: "_" in app.text).finish("\x11") == 0  # Ctrl-Q
    elif gif := re.search(r"\w+\.gif", code):
        python("-c", code, folder=tmp_path)
        assert sum(frame.duration for frame in frames_of(tmp_path / gif[0])) == pytest.approx(1)
    else:
        printed = python("-c", code, folder=tmp_path)
        assert "_" in printed and "TextFrame" not in printed
        assert ("38;2;" in printed) == ("ansi()" in code)


def test_the_contact_sheet_example(clip, tmp_path):
    printed = python(ROOT / "examples/contact_sheet.py", clip, preview := tmp_path / "a.gif")
    assert re.findall(r"at (\S+) s", printed) == ["0.0", "1.0"] and "_" in printed and "TextFrame" not in printed
    assert len(frames_of(preview)) == 50


def test_the_side_by_side_example(clip, terminal):
    app = terminal(clip, command=[sys.executable, ROOT / "examples/side_by_side.py"]).until("Pause")

    def inked(columns):
        return sum(char.isascii() and char != " " for row in app.picture for char in row[columns])

    app.until(lambda: 20 < inked(slice(40)) < inked(slice(40, 80)))
    app.type(" ")
    assert app.finish() == 0 and app.restored


@pytest.mark.parametrize("nth_read", [1, 3])
def test_ctrl_c_while_ffmpeg_reads_is_neither_lost_nor_taken_for_damage(clip, monkeypatch, nth_read):
    read, reads, raised = PyAvFile.read, itertools.count(1), threading.Event()

    def interrupt(*_):
        raised.set()
        raise KeyboardInterrupt

    def interrupted(feed, count):
        if next(reads) == nth_read:
            _thread.interrupt_main()
            raised.wait(PATIENCE)
        return read(feed, min(count, 1024))

    monkeypatch.setattr(PyAvFile, "read", interrupted)
    previous = signal.signal(signal.SIGINT, interrupt)
    try:
        with pytest.raises(KeyboardInterrupt), asciicam.open(clip) as video:
            list(video)
    finally:
        signal.signal(signal.SIGINT, previous)


def test_a_url_knows_its_length_at_once_and_is_refused_at_its_first_frame(clip):
    with servers.http(clip.parent) as server:
        with asciicam.open(f"{server.url}/{clip.name}") as video:
            assert video.duration == pytest.approx(2)
        with asciicam.open(f"{server.url}/gone.mp4?key=secret") as video:
            assert (video.name, video.duration) == (f"{server.url}/gone.mp4", None)
            with pytest.raises(asciicam.AsciicamError, match="404"):
                next(iter(video))
