"""Which of a file's pictures plays, and what its stream says of its colours."""

import struct

import av
import numpy as np
import pytest

from tests.support.media import corners, frames_of, quadrants, write_clip


def with_tracks(path, *tracks):
    """Each is a width, a frame rate and a number of frames. The last is the default."""
    with av.open(path, "w") as output:
        videos = [output.add_stream("libx264", rate, width=width, height=64) for width, rate, _ in tracks]
        videos[-1].disposition = av.stream.Disposition.default
        for video, (width, _, count) in zip(videos, tracks, strict=True):
            for _ in range(count):
                output.mux(video.encode(av.VideoFrame.from_ndarray(quadrants(width), "rgb24")))
            output.mux(video.encode())
    return path


@pytest.mark.parametrize("suffix", ["mp4", "mkv"])
@pytest.mark.parametrize(
    ("larger", "played"),
    [((128, 1, 1), 64), ((128, 30, 2), 64), ((128, 3, 6), 64), ((128, 10, 20), 128)],
    ids=["one still", "two in a row", "several", "a slower film"],
)
def test_a_motion_clip_plays_its_moving_track(tmp_path, suffix, larger, played):
    path = with_tracks(tmp_path / f"a.{suffix}", (64, 60, 120), larger)
    assert frames_of(path)[0].image.size == (played, 64)


def with_dolby_record(mp4, profile):
    data = bytearray(mp4.read_bytes())
    record = struct.pack(">I4sBBB21x", 32, b"dvcC" if profile < 8 else b"dvvC", 1, 0, profile << 1)
    at = data.rindex(b"moov")
    for box in (b"moov", b"trak", b"mdia", b"minf", b"stbl", b"stsd", b"hev1"):
        at = data.index(box, at)
        [size] = struct.unpack_from(">I", data, at - 4)
        struct.pack_into(">I", data, at - 4, size + len(record))
    end = at - 4 + size
    mp4.write_bytes(data[:end] + record + data[end:])
    return mp4


def as_matroska(path):
    with av.open(path) as original, av.open(path.with_suffix(".mkv"), "w") as copy:
        video = copy.add_stream_from_template(original.streams.video[0], opaque=True)
        for packet in original.demux():
            if packet.size:
                packet.stream = video
                copy.mux(packet)
    return path.with_suffix(".mkv")


@pytest.mark.parametrize("matroska", [False, True])
@pytest.mark.parametrize("profile", [None, 5, 8])
def test_only_profile_5_of_dolby_vision_is_grey_with_a_notice(tmp_path, profile, matroska):
    path = write_clip(tmp_path / "a.mp4", [quadrants()] * 3, codec="libx265", pix_fmt="yuv420p10le")
    path = with_dolby_record(path, profile) if profile else path
    said = []
    colours = corners(frames_of(as_matroska(path) if matroska else path, notify=said.append)[0].image)
    assert (np.ptp(colours, axis=2).max() == 0) == (profile == 5) and np.ptp(colours) > 100
    assert ["Dolby Vision" in notice for notice in said] == [True] * (profile == 5)
