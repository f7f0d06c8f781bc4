"""Whole files joined with `cat` play in turn, or say that they may not."""

from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest

from asciicam.sources.io.content import MemoryContent
from asciicam.sources.source import Frame, Sound
from asciicam.sources.video import parts
from tests.support import servers
from tests.support.media import frames_of, number_of, numbered, opened, piped, write_clip


def count_in_frames(video):
    """Ogg cannot store a frame's duration."""
    video.codec_context.time_base = Fraction(1, 25)


SILENCE = np.zeros(48000, np.int16)
OGG = {"format": "ogg", "codec": "libvpx", "setup": count_in_frames}
KINDS = {
    "Matroska": {"format": "matroska", "sound": SILENCE},
    "MP4": {"format": "mp4", "sound": SILENCE},
    "Ogg": OGG,
    "Ogg with one serial number": {**OGG, "options": {"fflags": "bitexact"}},
    "AVI": {"format": "avi", "codec": "ffv1"},
    "live WebM": {"format": "webm", "codec": "libvpx", "options": {"live": "1"}},
    "fragmented MP4": {"format": "mp4", "options": {"movflags": "frag_keyframe+empty_moov"}},
    "FLV": {"format": "flv"},
    "ASF": {"format": "asf", "codec": "wmv2"},
}
FOUND_BY_URL = ["Matroska", "MP4", "Ogg", "Ogg with one serial number", "AVI"]


def joined(folder, kind):
    """Two seconds, numbered throughout. The second is narrower, so it cannot be decoded by the first's header."""
    halves = [[numbered(index) for index in range(25)], [numbered(index)[:, :32] for index in range(25, 50)]]
    path = folder / "joined"
    path.write_bytes(b"".join(write_clip(folder / "part", half, **KINDS[kind]).read_bytes() for half in halves))
    return path


def assert_plays_and_seeks(name):
    played = frames_of(name, notify=pytest.fail)
    assert [number_of(frame) for frame in played] == pytest.approx(range(50), abs=1)
    assert [frame.image.size[0] for frame in played] == [64] * 25 + [32] * 25
    assert all(before.time < after.time for before, after in pairwise(played))
    assert played[-1].time == pytest.approx(2, abs=0.25)
    for index in (12, 25, 40):
        sought = frames_of(name, played[index].time + 0.005, pytest.fail)
        assert [frame.time for frame in sought] == pytest.approx([frame.time for frame in played[index:]])
    assert [frame.time for frame in frames_of(name, 99)] == pytest.approx([played[-1].time])


@pytest.mark.parametrize("kind", KINDS)
def test_a_file(tmp_path, kind):
    assert_plays_and_seeks(joined(tmp_path, kind))


@pytest.mark.parametrize("kind", FOUND_BY_URL)
def test_a_url(tmp_path, kind):
    with servers.http(tmp_path) as server:
        assert_plays_and_seeks(f"{server.url}/{joined(tmp_path, kind).name}")


def test_the_duration_and_the_sound_are_those_of_all_parts(tmp_path):
    with opened(joined(tmp_path, "Matroska"), pytest.fail) as source:
        assert source.duration == pytest.approx(2, abs=0.1) and source.has_sound
        sounds = [item for item in source.read(sound=True) if isinstance(item, Sound)]
    assert sounds[-1].end == pytest.approx(2, abs=0.1)
    assert max(abs(after.time - before.end) for before, after in pairwise(sounds)) < 0.05


@pytest.mark.parametrize("kind", KINDS)
def test_a_pipe_plays_all_or_says_that_it_may_not(tmp_path, kind):
    notices = []
    with piped(joined(tmp_path, kind).read_bytes()) as pipe:
        widths = [frame.image.size[0] for frame in frames_of(pipe, notify=notices.append)]
    warnings = sum("another file joined to it" in notice for notice in notices)
    assert (warnings, widths[-1]) == (0, 32) if kind == "MP4" else warnings == 1


@pytest.mark.parametrize("kind", KINDS)
def test_a_single_file_is_not_taken_for_several(tmp_path, kind):
    path = write_clip(tmp_path / "single", [numbered(index) for index in range(25)], **KINDS[kind])
    with piped(path.read_bytes()) as pipe, servers.http(tmp_path) as server:
        for name in (path, pipe, f"{server.url}/single"):
            assert len(frames_of(name, notify=pytest.fail)) == 25


def test_a_part_that_cannot_be_opened_is_left_out_with_a_notice(tmp_path):
    whole = write_clip(tmp_path / "a.mp4", [numbered(index) for index in range(25)]).read_bytes()
    (path := tmp_path / "joined").write_bytes(whole.replace(b"moov", b"junk") + whole)
    notices = []
    with opened(path, notices.append) as source:
        assert sum(isinstance(item, Frame) for item in source.read()) == 25
    assert notices == ["joined is damaged: skipped 1 of the 2 files that are joined in it"]


def test_a_header_is_seen_across_two_reads(tmp_path):
    content = MemoryContent(joined(tmp_path, "Matroska").read_bytes(), "joined")
    watched = parts.Watched(content, parts.format_of(content))
    for position in range(0, content.size, 3):
        watched.read_at(position, 3)
    assert watched.starts == [0, content.size - (tmp_path / "part").stat().st_size]
