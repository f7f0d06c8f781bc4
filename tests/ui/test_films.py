"""Subtitles, tracks and the keys for long films, through a pseudo-terminal."""

from fractions import Fraction

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from textual.geometry import Region

from asciicam import Renderer, TextFrame
from asciicam.outputs.screen import centred
from asciicam.ui.terminal.scene import Scene, labels
from tests.support.media import disc, frames_of, write_clip

RIGHT, PAGE_UP, PAGE_DOWN, HOME = "\x1b[C", "\x1b[5~", "\x1b[6~", "\x1b[H"
CUES = """1
00:00:04,900 --> 00:00:09,000
<i>Café</i> [red]日本語[/] \x1b[2J

2
00:01:00,000 --> 00:01:09,000
A minute in, with a line so long that it cannot fit in the eighty columns of this terminal

3
00:01:11,500 --> 00:01:12,500
Over a held frame
"""


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    """Three slides in 100 seconds."""
    folder = tmp_path_factory.mktemp("media")
    (folder / "film.srt").write_text(CUES, "utf-8")
    return write_clip(folder / "film.mkv", [disc()] * 3, times=[0, 50, 100])


def paused(terminal, *arguments):
    viewer = terminal(*arguments).until("x22")
    viewer.type(" " + HOME)
    return viewer.until("paused").until(" 0:00 ")


def test_subtitles_follow_seeks_stay_text_and_leave_nothing_behind(terminal, film, tmp_path):
    viewer = paused(terminal, film, "--style", "shaded", "--color", "none")
    bare = centred(Renderer(59, "shaded", "none").render(frames_of(film)[0]), (80, 22)).text.splitlines()
    viewer.until(lambda: viewer.picture == bare)
    viewer.type(RIGHT)
    viewer.until("Café [red]日本語[/]")
    assert viewer.picture[:-1] == bare[:-1]
    viewer.type(PAGE_UP)
    viewer.until(" 1:05 ").until("A minute in").until(lambda: "terminal" in viewer.picture[-1])
    assert viewer.picture[:-2] == bare[:-2]
    viewer.type("j")
    viewer.until("subtitles off").until(lambda: viewer.picture == bare).type("j" + PAGE_DOWN + "s")
    viewer.until("Café").until(lambda: list(tmp_path.glob("*[0-9].txt"))).type(HOME + "s")
    viewer.until(lambda: viewer.picture == bare).until(lambda: len(list(tmp_path.glob("*[0-9].txt"))) == 2)
    with_caption, without = (np.asarray(Image.open(path)) for path in tmp_path.glob("*.png"))
    assert not np.array_equal(with_caption, without)


def test_a_cue_comes_and_goes_over_a_held_frame_and_is_recorded(terminal, film, tmp_path):
    viewer = paused(terminal, film)
    viewer.type("r")
    viewer.until("REC").type(PAGE_UP + RIGHT * 2)
    viewer.until(" 1:10 ").type(" ")
    viewer.until("Over a held frame").until(lambda: "Over a held" not in viewer.text)
    assert viewer.until(" 1:13 ").finish() == 0
    frames = frames_of(next(tmp_path.iterdir()))
    # The disc does not reach the bottom.
    captioned = [frame.time for frame in frames if frame.image.planes((320, 240), None).luma[-25:].max() > 100]
    assert captioned and 1 < captioned[0] <= captioned[-1] < frames[-1].time < 10


def test_subs_off_and_the_end_option(terminal, film):
    viewer = terminal(film, "--subs", "off", "--start", 5, "--end", 5.5).until("  end").until(" 0:05   ")
    assert "Café" not in viewer.text
    viewer.type("j")
    viewer.until("subtitles 1/1").until("Café")


def test_sound_tracks_and_volume(terminal, tmp_path_factory):
    path = tmp_path_factory.mktemp("media") / "dubbed.mkv"
    with av.open(path, "w") as output:
        video = output.add_stream("ffv1", 1, width=64, height=48)
        tracks = [output.add_stream("pcm_s16le", 8000, layout="mono") for _ in range(2)]
        for track, title in zip(tracks, ("Original", "Dubbed"), strict=True):
            track.metadata["title"] = title
        for second in range(30):
            output.mux(video.encode(av.VideoFrame.from_ndarray(disc(32, 64, 48), "rgb24")))
            for track in tracks:
                block = av.AudioFrame.from_ndarray(np.zeros((1, 8000), np.int16), "s16", "mono")
                block.sample_rate, block.pts, block.time_base = 8000, 8000 * second, Fraction(1, 8000)
                output.mux(track.encode(block))
    viewer = paused(terminal, path, "--audio", 2, "--volume", 50, "--mute")
    viewer.until("volume 50%").type("#")
    viewer.until("sound 1/2").until("Original").type("#")
    viewer.until("sound 2/2").until("Dubbed").type("//*")
    viewer.until("volume 40%, muted")


@given(st.text(), st.text(), st.tuples(st.integers(1, 30), st.integers(1, 8)), st.integers(1, 8))
def test_labels_stay_inside_the_area_and_apart(caption, notice, area, rows):
    placed = labels(Scene(TextFrame(np.zeros((rows, 1), np.uint8)), caption, notice), area)
    assert all(label.region in Region(0, 0, *area) for label in placed)
    assert len({label.region.y for label in placed}) == len(placed)
    assert not any(char < " " or "\x7f" <= char <= "\x9f" for label in placed for char in label.text)


def test_keys_shift_the_subtitles_from_the_delay_that_was_given(terminal, film):
    viewer = paused(terminal, film, "--subs-delay", "-4.8")
    assert "Café" not in viewer.text
    viewer.type("XX")
    viewer.until("subtitles 5 s earlier").until("Café").type("xx")
    viewer.until("subtitles 4.8 s earlier").until(lambda: "Café" not in viewer.text)


@pytest.mark.parametrize(("seconds", "keys", "advised"), [(600, PAGE_UP, True), (600, "", False), (90, PAGE_UP, False)])
def test_leaving_a_long_video_says_how_to_resume(terminal, tmp_path, seconds, keys, advised):
    viewer = paused(terminal, write_clip(tmp_path / "a.mkv", [disc()] * 3, times=[0, seconds - 1, seconds]))
    viewer.type(keys)
    assert viewer.until(" 1:00 " if keys else " 0:00 ").finish() == 0
    assert (b"--start" in viewer.output) == (b"a.mkv, use --start 1:00" in viewer.output) == advised


def test_a_film_without_the_language_still_plays_in_a_list_and_under_a_default(terminal, film, tmp_path):
    other = write_clip(tmp_path / "b.mkv", [disc()] * 2, times=[0, 50])
    (tmp_path / "b.de.srt").write_text("00:00 --> 00:50\nHallo")
    (tmp_path / "b.fr.srt").write_text("00:00 --> 00:50\nSalut")
    viewer = terminal(film, other, "--subs", "fr").until("no subtitles in fr")
    viewer.type(">")
    assert viewer.until("Salut").finish() == 0
    (tmp_path / "mine.toml").write_text('subs = "French"')
    shell = terminal(film, other, "--print", env={"ASCIICAM_CONFIG": "mine.toml"})
    assert shell.finish("") == 0 and b"Salut" in shell.output and b"no subtitles" not in shell.output
