"""The real command, in a Windows console."""

import subprocess
import sys

import pytest
from PIL import Image

from tests import ROOT
from tests.support.media import COMMAND, asciicam, disc, fails_with, frames_of, write_clip
from tests.support.scripted import PATIENCE, until
from tests.support.systems import windows_only

pytestmark = windows_only


@pytest.fixture
def console(tmp_path):
    started = []

    def start(*arguments, **streams):
        command = [*COMMAND, *map(str, arguments)]
        started.append(subprocess.Popen(command, cwd=tmp_path, creationflags=subprocess.CREATE_NO_WINDOW, **streams))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


def press(process, *text, check=True):
    """Ctrl-C if there is no text."""
    return not subprocess.run(
        [sys.executable, ROOT / "tests/support/console.py", str(process.pid), *text], check=check
    ).returncode


def test_ctrl_c_ends_it_when_nobody_reads_the_pipe(console):
    process = console("--demo", "--loop", "--cols", 1000, stdout=subprocess.PIPE)
    process.stdout.readline()  # the rest of this frame is more than a pipe holds
    press(process)
    assert process.wait(PATIENCE) == 130


def test_ctrl_c_completes_the_file_when_the_input_has_stalled(console, tmp_path, tmp_path_factory):
    clip = write_clip(tmp_path_factory.mktemp("media") / "a.ts", [disc(100 + n) for n in range(100)])
    process = console("-", "-o", "a.mp4", stdin=subprocess.PIPE)
    process.stdin.write(clip.read_bytes())
    process.stdin.flush()
    until(lambda: any(path.name == "a.partial.mp4" for path in tmp_path.iterdir()))
    press(process)
    assert process.wait(PATIENCE) == 130
    assert frames_of(tmp_path / "a.mp4", notify=pytest.fail)


def test_the_viewer_adopts_the_terminals_answers_saves_and_records(console, tmp_path, tmp_path_factory):
    def saved_in_the_terminals_terms():
        press(process, "\x1b]11;rgb:ffff/ffff/ffff\x1b\\\x1b[6;30;10ts")
        for text in tmp_path.glob("*[0-9].txt"):
            with Image.open(text.with_suffix(".png")) as saved:
                if saved.getpixel((0, 0)) == (255, 255, 255) and len(text.read_text().splitlines()) == 10:
                    return True
        return False

    Image.fromarray(disc()).save(photo := tmp_path_factory.mktemp("media") / "disc.png")
    process = console(photo, "--cols", 40)
    until(lambda: press(process, "", check=False))  # once the console exists
    until(saved_in_the_terminals_terms)
    press(process, "rq")
    assert process.wait(PATIENCE) == 0
    assert [len(frames_of(path)) for path in tmp_path.glob("*.mp4")] == [1]


def test_a_file_that_is_in_use_is_not_replaced_and_the_result_is_kept(clip, tmp_path):
    with (earlier := tmp_path / "a.mp4").open("w"):
        fails_with(asciicam(clip, "--cols", 20, "-o", earlier, "--force"), "a.partial.mp4")
    assert len(frames_of(tmp_path / "a.partial.mp4")) == 50
