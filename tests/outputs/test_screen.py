"""What a terminal emulator shows after our escape codes."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pyte
import pytest
from hypothesis import given
from hypothesis import strategies as st

from asciicam import TextFrame
from asciicam.outputs.screen import Screen, centred
from asciicam.ui.terminal.reports import Report, ReportFilter

SIZES = st.tuples(st.integers(1, 14), st.integers(1, 6))
DEPTHS = st.sampled_from(["truecolor", "256", "none"])


def random_frame(size, depth, seed):
    rng = np.random.default_rng(seed)
    glyphs = rng.choice(np.frombuffer(b"   ab", np.uint8), size[::-1])
    colours = rng.choice(np.uint8([(0, 5, 200), (255, 99, 10), (255, 99, 11)]), size[::-1])
    grounds = rng.choice(np.uint8([(0, 0, 0, 0), (0, 0, 0, 255), (90, 200, 9, 255)]), size[::-1])
    if depth == "none":
        return TextFrame(glyphs, depth=depth)
    return TextFrame(glyphs, colours, depth, backgrounds=grounds if seed % 3 else None)


def assert_shows(emulator, frame):
    assert emulator.display[: frame.size[1]] == frame.text.splitlines()
    colours = frame.shown_colours()
    for y, x in zip(*np.nonzero(frame.glyphs != 32), strict=True):
        assert emulator.buffer[y][x].fg == ("default" if colours is None else colours[y, x].tobytes().hex())
    grounds = frame.shown_backgrounds()
    for y, x in np.ndindex(frame.glyphs.shape):
        painted = grounds is not None and grounds[y, x, 3]
        assert emulator.buffer[y][x].bg == (grounds[y, x, :3].tobytes().hex() if painted else "default")
    assert emulator.cursor.attrs.bg == "default"


@given(SIZES, DEPTHS, st.integers(0, 999))
def test_rows_show_the_frame(size, depth, seed):
    frame, emulator = random_frame(size, depth, seed), pyte.Screen(size[0], size[1] + 1)
    pyte.Stream(emulator).feed(frame.ansi().replace("\n", "\r\n"))
    assert_shows(emulator, frame)
    assert emulator.cursor.attrs.fg == "default"


@given(
    st.lists(st.tuples(st.sampled_from(["frame", "frame", "resize", "overlay"]), SIZES, DEPTHS, st.integers(0, 999)))
)
def test_any_sequence_of_updates_ends_in_the_last_frame(events):
    screen, emulator, area = Screen(), pyte.Screen(10, 4), (10, 4)
    stream = pyte.Stream(emulator)
    for event, size, depth, seed in events:
        if event == "resize":
            emulator.resize(*(area := size)[::-1])
            screen.forget()
        frame = centred(random_frame(size, depth, seed), area)
        if event == "overlay":
            covered = np.zeros(area[::-1], bool)
            covered[0, 0] = True
            stream.feed("\x1b[H#" + screen.update(frame, covered))
            assert emulator.display[0][0] == "#"
            screen.forget()
        stream.feed(screen.update(frame))
        assert_shows(emulator, frame)
        assert screen.update(frame) == ""


def test_sixteen_colours_use_only_the_basic_codes():
    frame = TextFrame(np.uint8([[97, 98]]), np.uint8([[(210, 0, 0), (90, 255, 250)]]), "16")
    assert frame.ansi() == "\x1b[22;31ma\x1b[96mb\x1b[0m\n"
    painted = replace(frame, backgrounds=np.uint8([[(255, 255, 255, 255), (0, 0, 0, 0)]]))
    assert painted.ansi() == "\x1b[22;31m\x1b[107ma\x1b[96m\x1b[49mb\x1b[0m\n"


@pytest.mark.parametrize("ending", ["\x07", "\x1b\\"])
@given(cuts=st.lists(st.integers(1, 45)))
def test_reports_never_pass_for_keys_however_they_are_split(ending, cuts):
    typed, reports = f"q\x1b]11;rgb:ffff/ffff/eeee{ending}t\x1b[6;20;8t\x1b[A", []
    keys = ReportFilter(reports.append)
    edges = sorted({0, len(typed), *(min(cut, len(typed)) for cut in cuts)})
    assert "".join(keys.feed(typed[a:b]) for a, b in pairwise(edges)) == "qt\x1b[A"
    assert reports == [Report("light"), Report(cell_aspect=2.5)]


@given(st.lists(st.text("aé─▚⣿\U0001d400 ", min_size=4, max_size=4), min_size=1, max_size=3), st.booleans())
def test_a_glyph_is_any_character_of_one_cell(rows, coloured):
    glyphs = np.array([list(map(ord, row)) for row in rows], np.uint32)
    frame = TextFrame(glyphs, np.full((*glyphs.shape, 3), 99, np.uint8) if coloured else None)
    assert frame.text.splitlines() == rows
    for codes in (frame.ansi().replace("\n", "\r\n"), Screen().update(frame)):
        terminal = pyte.Screen(4, 4)
        pyte.Stream(terminal).feed(codes)
        assert terminal.display[: len(rows)] == rows
