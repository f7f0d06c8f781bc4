"""Subtitles in saved files."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pyte
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

import asciicam
from asciicam import Renderer, save
from asciicam.outputs.captions import caption_band, caption_lines
from asciicam.outputs.raster import fonts, installed, lettering
from tests.support.drawn import PIXEL_FORMATS, pictures_in, random_frame, written
from tests.support.media import disc, write_clip

CUES = "1\n00:00:00,400 --> 00:00:01,000\nÉté\n\n2\n00:00:01,400 --> 00:00:01,800\nKraków\n"


@given(st.text("ab é日\n\t\x1b\x9b[<\ud800", max_size=60), st.integers(2, 30), st.integers(1, 5))
def test_a_caption_wraps_by_cells_and_keeps_all_but_control_characters(text, cols, rows):
    lines = caption_lines(text, cols)
    assert all(0 < cell_len(line) <= cols and line.isprintable() for line in lines)
    assert "".join(lines).replace(" ", "") == "".join(char for char in text if char.isprintable() and char != " ")
    band = caption_band(text, (cols, rows))
    assert [cell_len(row) for row in band] == [cols] * min(rows, len(lines))
    assert ("…" in "".join(band)) == (len(lines) > rows)


@pytest.mark.parametrize("suffix", [".ans", ".cast"])
def test_a_terminal_shows_each_caption_and_then_the_picture_again(tmp_path, suffix):
    frame = random_frame(0, cols=12)
    captions = ["one\ntwo", "日本 é\x1b[2J", ""]
    for count, band in [(1, ["    one", "    two"]), (2, [" 日本 é [2J"]), (3, [])]:
        frames = [replace(frame, caption=caption) for caption in captions[:count]]
        text = written(tmp_path / f"a{suffix}", frames).read_text(encoding="utf-8")
        if suffix == ".cast":
            text = "".join(json.loads(line)[2] for line in text.splitlines()[1:])
        pyte.Stream(screen := pyte.Screen(20, 8)).feed(text.replace("\n", "\r\n"))
        wanted = frame.text.splitlines()[: 6 - len(band)] + band
        assert [row.rstrip() for row in screen.display[:6]] == [row.rstrip() for row in wanted]
        assert (screen.buffer[5][5].bg == "default") == bool(band)


@pytest.mark.parametrize("suffix", PIXEL_FORMATS)
def test_a_caption_is_drawn_white_on_black_at_the_bottom(tmp_path, suffix):
    frame = random_frame(0, cols=40, rows=12)
    frame = replace(
        frame, glyphs=frame.glyphs * 0 + 32, backgrounds=frame.backgrounds * 0 + np.uint8([200, 90, 0, 255])
    )
    captions = ["ete", "", "ÉTÉ", "ETE"][: 1 if suffix == ".png" else None]
    path = written(tmp_path / f"a{suffix}", [replace(frame, caption=text) for text in captions], notify=pytest.fail)
    first, *others = pictures_in(path)
    rows, _ = np.nonzero(first.min(axis=2) > 150)
    assert len(rows) > 10 and rows.min() > 0.8 * len(first) and (first.max(axis=2) < 40).sum() > len(rows)
    if others:
        gone, accented, plain = others
        assert abs(gone - (200, 90, 0)).max() < 60 < abs(accented - plain).max()


def test_characters_that_the_font_lacks_are_boxes_and_are_reported_once(tmp_path, monkeypatch):
    monkeypatch.setattr(installed, "candidates", lambda _: [])
    said, frame = [], random_frame(0, cols=40, rows=12)
    path = written(tmp_path / "a.gif", [replace(frame, caption=text) for text in ("a日b", "本")], notify=said.append)
    assert len(said) == 1 and "日" in said[0] and "--font" in said[0]
    [blank] = pictures_in(written(tmp_path / "b.gif", [replace(frame, caption="a b")]))
    assert (pictures_in(path)[0] != blank).any()


@pytest.mark.parametrize("way", ["fontconfig", "by name"])
def test_an_installed_font_has_what_the_others_lack(tmp_path, monkeypatch, way):
    """The whole of Hack stands in for it, and the part in ASCII for the bundled one."""
    monkeypatch.setattr(lettering, "CAPTION_FONT", fonts.BUNDLED_FONT)
    (tmp_path / "fonts.conf").write_text(f"<fontconfig><dir>{fonts.CAPTION_FONT.parent}</dir></fontconfig>")
    monkeypatch.setenv("FONTCONFIG_FILE", str(tmp_path / "fonts.conf"))
    monkeypatch.setattr(installed, "WELL_KNOWN", ["absent.ttf", str(fonts.CAPTION_FONT)] if way == "by name" else [])
    if way == "by name":
        monkeypatch.setenv("PATH", "")
    elif not shutil.which("fc-match"):
        pytest.skip("no fontconfig")
    assert lettering.shortfall(f"Жук {way}", fonts.BUNDLED_FONT) is None
    found, wanted = (
        lettering.caption_box(f"Жук {way}", (320, 240), font) for font in (fonts.BUNDLED_FONT, fonts.CAPTION_FONT)
    )
    assert np.array_equal(found.ink, wanted.ink)


def test_every_row_keeps_the_direction_of_its_line():
    assert caption_lines("שם שם שם USB שם\nthe word שם", 8) == ["שם שם שם", "\u200fUSB שם", "the word", "\u200eשם"]


def cast_captions(clip, tmp_path, **options):
    """When the last row of a blank picture changes, and to what."""
    (subs := tmp_path / "a.srt").write_text(CUES, encoding="utf-8")
    with asciicam.open(clip, subs=subs) as video:
        save(video, tmp_path / "a.cast", Renderer(20), **options)
    header, *events = map(json.loads, (tmp_path / "a.cast").read_text().splitlines())
    stream = pyte.Stream(screen := pyte.Screen(header["width"], header["height"]))
    changes = [(None, "")]
    for time, _, codes in events:
        stream.feed(codes)
        if (shown := screen.display[-1].strip()) != changes[-1][1]:
            changes.append((time, shown))
    return changes[1:]


@pytest.mark.parametrize("held", [False, True])
@pytest.mark.parametrize(
    ("options", "times", "texts"),
    [
        ({}, [0.4, 1, 1.4, 1.8], ["Été", "", "Kraków", ""]),
        ({"fps": 2}, [0.5, 1, 1.5], ["Été", "", "Kraków"]),
        ({"start": 1.6, "end": 2.8, "loop": True}, [0, 0.2, 0.8], ["Kraków", "", "Été"]),
        ({"start": 1.6, "end": 2.8, "loop": True, "fps": 10}, [0, 0.2, 0.8], ["Kraków", "", "Été"]),
    ],
)
def test_captions_come_at_their_times(tmp_path, held, options, times, texts):
    frame_times = [0, 1.92, 1.96] if held else list(np.arange(50) / 25)
    clip = write_clip(tmp_path / "in.mkv", [disc(ground=0, ink=0, width=64, height=48)] * len(frame_times), frame_times)
    changes = cast_captions(clip, tmp_path, **options)
    assert [text for _, text in changes] == texts
    assert [time for time, _ in changes] == pytest.approx(times, abs=0.051 if held else 0.001)
