"""However a save ends, what was written plays, and the earlier file is whole."""

import errno
import io
import json
import os
import re
import signal
import stat
import subprocess

import av
import pytest
from PIL import Image, ImageSequence

from asciicam import AsciicamError, Renderer, Video, save
from asciicam.outputs.draft import Draft
from asciicam.outputs.files import saving
from tests.support.media import COMMAND, asciicam, disc, fails_with, frames_of
from tests.support.scripted import Scripted, until
from tests.support.systems import posix_only

MOVING = [".txt", ".ans", ".cast", ".html", ".gif", ".webp", ".mp4", ".webm"]
ENDLESS = ["--demo", "--loop", "--cols", "40", "--style", "shaded"]
FRAGMENT = {"a.mp4": b"moof", "a.webm": bytes.fromhex("1f43b675")}  # what each begins with
SOME_FRAMES = 100_000  # bytes


def frames_in(path):
    """Fails unless the file is whole."""
    if path.suffix in (".mp4", ".webm"):
        return len(frames_of(path, notify=pytest.fail))
    if path.suffix in (".gif", ".webp"):
        with Image.open(path) as animation:
            return sum(1 for frame in ImageSequence.Iterator(animation) if frame.load())
    text = path.read_text()
    if path.suffix == ".html":
        assert text.endswith("</html>\n")
        return len(json.loads(re.search(r"frames = (\[.*?\]),\n\];", text, re.DOTALL)[1] + "]"))
    if path.suffix == ".cast":
        _, *frames, last = map(json.loads, text.splitlines())
        assert last[2].endswith("[?25h")
        return len(frames)
    frames = re.split(r"\f\n|\x1b\[\d+A", text)
    assert len({frame.count("\n") for frame in frames}) == 1
    return len(frames)


@pytest.fixture
def export(tmp_path):
    """Starts a save that never ends, and waits until it has written something."""
    started = []

    def start(name, *options, before=()):
        command = [*before, *COMMAND, *ENDLESS, "-o", name, *options]
        quiet = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL}
        started.append(subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True, **quiet))
        grown(tmp_path / name.replace(".", ".partial."), SOME_FRAMES)
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


def grown(path, size):
    def large():
        try:
            return path.stat().st_size > size
        except FileNotFoundError:
            return False

    until(large)


def full_at(size):
    def limit():
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    return {"preexec_fn": limit, "env": {"PYTHONDONTWRITEBYTECODE": "1"}}  # it would cut those files short too


@posix_only("a limit on file sizes")
@pytest.mark.parametrize("suffix", MOVING)
def test_a_full_disk_keeps_what_was_written_and_the_earlier_file(tmp_path, suffix):
    (earlier := tmp_path / f"a{suffix}").write_text("precious")
    fails_with(asciicam(*ENDLESS, "-o", earlier, "--force", **full_at(SOME_FRAMES)), "free some space", "a.partial")
    [part] = set(tmp_path.iterdir()) - {earlier}
    assert earlier.read_text() == "precious" and frames_in(part) > 2


@posix_only("a limit on file sizes")
@pytest.mark.parametrize("suffix", [".png", ".svg", ".webp", ".mp4", ".webm"])
def test_with_no_room_for_one_frame_nothing_is_left(tmp_path, suffix):
    fails_with(asciicam("--demo", "-o", tmp_path / f"a{suffix}", **full_at(1000)), "free some space")
    assert not list(tmp_path.iterdir())


def no_room(*_, **__):
    raise OSError(errno.ENOSPC, "No space left on device")


@pytest.mark.parametrize("suffix", [".mp4", ".webm"])
def test_a_failed_movie_keeps_its_sound_and_is_not_locked(beeps, tmp_path, monkeypatch, suffix):
    def filling(draft, *data):
        (no_room if draft.path and draft.path.stat().st_size > 10_000 else append)(draft, *data)

    append = Draft.append
    monkeypatch.setattr(Draft, "append", filling)
    with pytest.raises(AsciicamError, match="saved what was written") as failure:
        save(beeps, path := tmp_path / f"a{suffix}", Renderer(20))
    with av.open(path) as result:
        assert list(result.decode(audio=0)) and str(path) in str(failure.value)
    assert 2 < frames_in(path) < 100
    path.unlink()
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("room", [0, 10_000])
@pytest.mark.parametrize("name", ["a.mp4", "a.webm"])
def test_a_movie_with_no_room_for_its_final_copy_is_still_complete(beeps, tmp_path, monkeypatch, capfd, name, room):
    class Cramped(io.FileIO):
        def write(self, data):
            is_full = "partial-2" in str(self.name) and self.tell() + len(data) > room
            return no_room() if is_full else super().write(data)

    monkeypatch.setattr(io, "FileIO", Cramped)
    save(beeps, tmp_path / name, Renderer(20))
    assert (tmp_path / name).read_bytes().count(FRAGMENT[name]) > 50 and not capfd.readouterr().err
    assert [(path.name, frames_in(path)) for path in tmp_path.iterdir()] == [(name, 100)]


@pytest.mark.parametrize("suffix", MOVING)
def test_a_killed_export_leaves_a_file_that_plays(export, tmp_path, suffix):
    process = export(f"a{suffix}")
    if hasattr(signal, "SIGSTOP"):
        process.send_signal(signal.SIGSTOP)  # which, unlike a kill, never comes in the middle of a system call
        os.waitpid(process.pid, os.WUNTRACED)
    process.kill()
    process.wait()
    [part] = tmp_path.iterdir()
    assert part.name == f"a.partial{suffix}" and frames_in(part) > 2


@posix_only("sending signals")
@pytest.mark.parametrize(
    ("suffix", "name"),
    [(".mp4", "SIGINT"), (".gif", "SIGTERM"), (".html", "SIGQUIT"), (".webm", "SIGHUP"), (".webp", "SIGINT")],
)
def test_a_signal_completes_the_file(export, tmp_path, suffix, name):
    process = export(f"a{suffix}")
    process.send_signal(number := signal.Signals[name])
    count = int(re.search(r"first (\d+) frames", process.stderr.read())[1])
    assert process.wait() == 128 + number
    assert [(path.name, frames_in(path)) for path in tmp_path.iterdir()] == [(f"a{suffix}", count)]


@posix_only("nohup")
def test_nohup_protects_an_export(export, tmp_path):
    process = export("a.cast", before=["nohup"])
    process.send_signal(signal.SIGHUP)
    draft = tmp_path / "a.partial.cast"
    grown(draft, draft.stat().st_size + SOME_FRAMES)
    assert process.poll() is None


@posix_only("nohup")
def test_an_export_outlives_the_terminal_that_shows_its_progress(terminal, tmp_path):
    immune = ["sh", "-c", 'trap "" HUP; exec "$@"', "sh", *COMMAND]
    window = terminal(*ENDLESS, "--frames", 10**9, "-o", "a.cast", command=immune).until("Saving")
    os.dup2(window.device, window.master)  # closing the window's end hangs up
    draft = tmp_path / "a.partial.cast"
    grown(draft, draft.stat().st_size + 10 * SOME_FRAMES)
    window.process.terminate()
    assert window.process.wait() == 143 and frames_in(tmp_path / "a.cast") > 2


@posix_only("a limit on file sizes")
def test_a_recording_that_fills_the_disk_is_kept_and_the_viewer_goes_on(terminal, tmp_path):
    limited = ["sh", "-c", 'ulimit -f 400; exec "$@"', "sh", *COMMAND]
    viewer = terminal("--demo", "--style", "shaded", command=limited, env={"PYTHONDONTWRITEBYTECODE": "1"})
    viewer.until("fps").type("r")
    assert viewer.until("cannot write").finish() == 0 and b"saved what was written" in viewer.output
    assert [frames_in(path) > 2 for path in tmp_path.iterdir()] == [True]


@pytest.mark.parametrize("cause", [KeyboardInterrupt(), AsciicamError("unplugged"), MemoryError()])
def test_a_save_that_is_cut_short_replaces_nothing(tmp_path, cause):
    source, said = Scripted(), []
    (earlier := tmp_path / "a.mp4").write_text("precious")
    (tmp_path / "a.partial.mp4").write_text("precious too")

    def progress(_):
        if source.frames_read > 8:
            raise cause

    with pytest.raises(type(cause)):
        save(Video(source), earlier, Renderer(20), force=True, progress=progress, notify=said.append)
    part = tmp_path / "a.partial-2.mp4"
    assert said == [f"saved the first {frames_in(part)} frames as {part}, and left {earlier} as it was"]
    assert (earlier.read_text(), (tmp_path / "a.partial.mp4").read_text()) == ("precious", "precious too")


@pytest.fixture(scope="module")
def frame():
    return Renderer(20).render(disc())


def test_a_file_that_appears_meanwhile_is_not_replaced(tmp_path, frame):
    with pytest.raises(AsciicamError, match="appeared"), saving(path := tmp_path / "a.txt", "title") as writer:
        writer.add_frame(frame)
        path.write_text("precious")
    assert {each.read_text() for each in tmp_path.iterdir()} == {"precious", frame.ansi()}


@posix_only("file modes")
@pytest.mark.parametrize("mode", [0o600, 0o640, 0o400])
def test_a_draft_is_never_more_readable_than_the_file_it_replaces(tmp_path, frame, monkeypatch, mode):
    def watched_open(*arguments, **options):
        descriptor = real_open(*arguments, **options)
        modes.append(stat.S_IMODE(os.fstat(descriptor).st_mode))
        return descriptor

    (path := tmp_path / "a.mp4").touch(mode)
    modes, real_open = [], os.open
    monkeypatch.setattr(os, "open", watched_open)
    with saving(path, "title", force=True) as writer:
        for index in range(20):
            writer.add_frame(frame, index)
        assert [stat.S_IMODE(each.stat().st_mode) for each in tmp_path.iterdir()] == [mode, mode]
    assert modes and not any(each & 0o444 & ~mode for each in modes)
    assert stat.S_IMODE(path.stat().st_mode) == mode


@posix_only("names of 255 bytes")
def test_the_longest_name_can_be_saved(tmp_path, frame):
    with saving(path := tmp_path / ("é" * 125 + ".html"), "title") as writer:
        writer.add_frame(frame)
    assert frames_in(path) == 1
