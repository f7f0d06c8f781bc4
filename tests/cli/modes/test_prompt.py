"""`--print`, in a terminal and in a preview pane."""

import re
import subprocess

import numpy as np
import pytest
from PIL import Image

from tests.support.media import COMMAND, asciicam, disc

WHITE_WITH_SQUARE_CELLS = "\x1b]11;rgb:ffff/ffff/ffff\x1b\\\x1b[6;10;10t\x1b[?62;4c"
THEN_READ_A_LINE = ["sh", "-c", '"$@"; read line; echo "got $line."', "sh", *COMMAND]


@pytest.fixture
def photo(tmp_path):
    Image.fromarray(disc()).save(tmp_path / "disc.png")
    return tmp_path / "disc.png"


def plain_rows(text):
    return re.sub(r"\x1b(\[[\d;]*[mtc]|\]11;\?\x1b\\)", "", text).splitlines()


def test_it_fits_the_terminal_with_room_for_the_prompt(terminal, photo):
    shell = terminal(photo, "--print", size=(80, 20))
    assert shell.finish("") == 0 and shell.restored
    assert b"38;2;" in shell.output and b"?1049h" not in shell.output
    assert [len(row) for row in plain_rows(shell.output.decode())] == [49] * 18


@pytest.mark.parametrize(("answer", "background", "style"), [("0000", "dark", "glow"), ("ffff", "light", "comic")])
def test_a_photo_on_a_terminal_gets_the_automatic_style(terminal, tmp_path, answer, background, style):
    colours = np.random.default_rng(0).integers(0, 256, (6, 8, 3), np.uint8)
    Image.fromarray(colours).resize((320, 240)).save(path := tmp_path / "photo.png")
    shell = terminal(path, "--print", env={"SSH_CONNECTION": "slow"})
    shell.until(lambda: b"\x1b[c" in shell.output).type(f"\x1b]11;rgb:{answer}/{answer}/{answer}\x1b\\\x1b[?62;4c")
    assert shell.finish("") == 0
    expected = asciicam(path, "--size", "80x22", "--background", background, "--style", style, "--color", "truecolor")
    assert "48;2;" in expected.stdout and expected.stdout in shell.output.decode().replace("\r", "")


def test_columns_that_were_asked_for_may_scroll_but_never_wrap(terminal, photo):
    shell = terminal(photo, "--print", "--cols", 500, size=(80, 20))
    shell.finish("")
    assert [len(row) for row in plain_rows(shell.output.decode())] == [80] * 30


def test_it_follows_the_terminals_answers_and_leaves_later_keys(terminal, photo):
    shell = terminal(photo, "--print", command=THEN_READ_A_LINE, env={"SSH_CONNECTION": "slow"})
    shell.until(lambda: b"\x1b[c" in shell.output).type(WHITE_WITH_SQUARE_CELLS + "next\n")
    assert shell.until("got next.").finish("") == 0 and shell.restored
    expected = asciicam(photo, "--size", "80x22", "--background", "light", "--cell-aspect", 1, "--color", "truecolor")
    assert expected.stdout in shell.output.decode().replace("\r", "")


def test_keys_that_were_typed_ahead_stay_for_the_shell(terminal, photo):
    shell = terminal(photo, "--print", command=["sh", "-c", 'sleep 0.3; exec "$@"', "sh", *THEN_READ_A_LINE])
    shell.type("next\n")
    assert b"\x1b[c" not in shell.until("got next.").output


def test_under_another_program_it_does_not_ask(terminal, photo):
    shell = terminal(photo, "--print", stdin=subprocess.DEVNULL)
    assert shell.finish("") == 0 and b"\x1b[c" not in shell.output and b"38;2;" in shell.output


def test_a_failure_takes_the_answers_too(terminal):
    shell = terminal("gone.png", "--print", command=THEN_READ_A_LINE, env={"SSH_CONNECTION": "slow"})
    shell.until(lambda: b"\x1b[c" in shell.output)
    shell.type(WHITE_WITH_SQUARE_CELLS + "next\n")
    assert "cannot open gone.png" in shell.until("got next.").text


def test_a_preview_pane_gives_its_size_and_the_terminals_colours(terminal, photo):
    pane = {"FZF_PREVIEW_COLUMNS": "40", "FZF_PREVIEW_LINES": "10", "COLORTERM": ""}
    shell = terminal(photo, "--print", command=["sh", "-c", '"$@" | cat', "sh", *COMMAND], env=pane)
    shell.finish("")
    assert b"38;5;" in shell.output and b"\x1b[c" not in shell.output
    assert len(plain_rows(shell.output.decode())) == 10


def test_a_start_past_the_end_says_so(clip):
    late, last = (asciicam(clip, "--print", "--start", start) for start in ("12:30", "100%"))
    assert late.stdout == last.stdout and "begins with its last frame" in late.stderr and not last.stderr


def test_of_a_video_it_is_the_frame_at_the_start(clip):
    assert asciicam(clip, "--print", "--start", 1).stdout == asciicam(clip, "--start", 1, "--frames", 1).stdout


def test_several_stand_under_their_names(photo, clip):
    done = asciicam(photo.name, "gone\x1b[2J.png", clip, "--print", "--cols", 16, cwd=photo.parent)
    pictures = [asciicam(each, "--print", "--cols", 16).stdout for each in (photo, clip)]
    assert done.stdout == f"disc.png\n{pictures[0]}\n{clip}\n{pictures[1]}"
    assert done.returncode == 1 and r"gone\x1b[2J.png" in done.stderr


@pytest.mark.parametrize("env", [{"TERM": "screen.xterm-256color"}, {"STY": "1.pts-0.desk", "TMUX": "/tmp/outer"}])
def test_gnu_screen_gets_256_colours_and_time_for_the_terminal_outside(terminal, photo, env):
    shell = terminal(photo, "--print", command=THEN_READ_A_LINE, env=env | {"SSH_CONNECTION": "slow"})
    shell.until(lambda: b"\x1b[c" in shell.output).type("\x1b[?1;2c\x1b]11;rgb:ffff/ffff/ffff\x07next\n")
    assert shell.until("got next.").finish("") == 0
    assert b"38;5;" in shell.output and b"38;2;" not in shell.output


def test_tmux_keeps_its_colours(terminal, photo):
    shell = terminal(photo, "--print", env={"TERM": "screen-256color", "TMUX": "/tmp/tmux"})
    assert shell.finish("") == 0 and b"38;2;" in shell.output
