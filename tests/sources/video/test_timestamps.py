"""Time is right and television looks right: joins, pauses, cameras with no clock, fields, aspects and programmes."""

import io
import time
from fractions import Fraction
from itertools import pairwise

import av
import numpy as np
import pytest
from PIL import Image

from asciicam.sources.source import Frame, Sound
from asciicam.sources.video import parts
from asciicam.sources.video.timestamps import ArrivalClock
from tests.support import servers
from tests.support.media import frames_of, number_of, numbered, opened, piped, quadrants, write_clip
from tests.support.scripted import until

MPEG_2 = {"codec": "mpeg2video", "sound_codec": "mp2"}


def tone(seconds, level=8000):
    return (level * np.sin(np.arange(round(48000 * seconds)) / 8)).astype(np.int16)


def items_of(name, start=0, notify=pytest.fail):
    with opened(name, notify) as source:
        items = list(source.read(start, sound=True))
    return [item for item in items if isinstance(item, Frame)], [item for item in items if isinstance(item, Sound)]


def part(folder, suffix, first, clock=0, **options):
    """One second with sound, its frames numbered from `first` and its timestamps from `clock`."""
    options["output_ts_offset"] = str(clock)
    codecs = MPEG_2 if suffix == "vob" else {}
    pictures = [numbered(first + index) for index in range(25)]
    return write_clip(
        folder / f"part.{suffix}", pictures, sound=tone(1), container_options=options, **codecs
    ).read_bytes()


@pytest.fixture(params=[("ts", 0, 0), ("ts", 5000, 100), ("ts", 100, 5000), ("vob", 0, 0)], ids=str)
def joined(request, tmp_path):
    suffix, *clocks = request.param
    path = tmp_path / f"joined.{suffix}"
    path.write_bytes(part(tmp_path, suffix, 0, clocks[0]) + part(tmp_path, suffix, 25, clocks[1]))
    return path


def test_sound_goes_on_after_a_join_by_every_route(joined):
    with piped(joined.read_bytes()) as pipe, servers.http(joined.parent) as server:
        for name in (joined, pipe, f"{server.url}/{joined.name}"):
            frames, sounds = items_of(name)
            assert [frame.time for frame in frames] == pytest.approx(np.arange(50) / 25, abs=0.1)
            assert sounds[-1].end == pytest.approx(frames[-1].time, abs=0.1)
            assert max(abs(after.time - before.end) for before, after in pairwise(sounds)) < 0.1


@pytest.mark.parametrize("measured", [True, False])
def test_a_seek_in_joined_recordings_finds_the_frame_that_plays_then(joined, measured, monkeypatch):
    if not measured:
        monkeypatch.setattr(parts, "MEASURED_BYTES", 0)
    played = frames_of(joined)
    with opened(joined, pytest.fail) as source:
        assert source.duration == (pytest.approx(2, abs=0.15) if measured else None)
        for index in (40, 12, 26, 49):
            sought = list(source.read(played[index].time + 0.01))
            assert [number_of(frame) for frame in sought] == [number_of(frame) for frame in played[index:]]
            assert sought[0].time == pytest.approx(played[index].time)
    assert items_of(joined, 1.5)[1][0].time == pytest.approx(1.5, abs=0.05)


def test_a_recording_may_go_on_under_new_stream_numbers(tmp_path):
    path = tmp_path / "joined.ts"
    path.write_bytes(part(tmp_path, "ts", 0) + part(tmp_path, "ts", 25, mpegts_start_pid="300"))
    notices = []
    frames, sounds = items_of(path, notify=notices.append)
    assert [number_of(frame) for frame in frames] == [*range(24), *range(25, 50)]
    assert notices == ["joined.ts changes its stream numbers: skipped the frame before each change"]
    assert (frames[-1].time, sounds[-1].end) == pytest.approx((2, 2), abs=0.2)


def test_matroska_with_a_late_clock_is_not_taken_for_damaged(tmp_path):
    (path := tmp_path / "a.mkv").write_bytes(part(tmp_path, "mkv", 0, clock=5))
    with opened(path, pytest.fail) as source:
        assert len(list(source.read())) == 25
        assert source.duration == pytest.approx(1, abs=0.1)


def test_a_long_pause_in_a_webm_with_no_duration_stays_and_can_be_sought(tmp_path):
    times = [0, 0.04, 15, 15.04, 100, 100.04]
    path = write_clip(
        tmp_path / "a.webm", [numbered(n) for n in range(6)], times, codec="libvpx", options={"live": "1"}
    )
    data = path.read_bytes()
    with servers.http(tmp_path) as server, piped(data) as pipe:
        server.special["/unsized"] = lambda web: web.reply(200, data)
        for name in (path, pipe, f"{server.url}/a.webm", f"{server.url}/unsized"):
            assert [frame.time for frame in frames_of(name)] == pytest.approx(times)
        for name in (path, f"{server.url}/a.webm", f"{server.url}/unsized"):
            assert len(frames_of(name, 15.05)) == 3


def test_a_pause_in_a_recording_that_is_not_joined_stays(tmp_path):
    times = [*np.arange(25) / 25, *(15 + np.arange(25) / 25)]
    path = write_clip(tmp_path / "a.ts", [numbered(n) for n in range(50)], times)
    with piped(path.read_bytes()) as pipe:
        for name in (path, pipe):
            assert [frame.time for frame in frames_of(name)] == pytest.approx(times, abs=0.002)


@pytest.mark.parametrize("multipart", [True, False])
def test_a_network_camera_is_timed_by_when_its_frames_came_however_late_they_are_read(tmp_path, multipart):
    sent = []

    def camera(web):
        web.reply(200, Content_Type="multipart/x-mixed-replace; boundary=shot" if multipart else "video/x-motion-jpeg")
        for index in range(10):
            jpeg = io.BytesIO()
            Image.fromarray(numbered(index)).resize((640, 480)).save(jpeg, "JPEG")
            header = b"--shot\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % jpeg.tell()
            sent.append(time.monotonic())
            web.wfile.write(header + jpeg.getvalue() + b"\r\n" if multipart else jpeg.getvalue())
            time.sleep(0.25)
        sent.append(None)

    with servers.http(tmp_path) as server:
        server.special["/camera"] = camera
        with opened(f"{server.url}/camera", pytest.fail) as source:
            items = source.read()
            frames = [next(items)]
            until(lambda: sent[-1] is None)
            frames += items
    assert source.live and [number_of(frame) for frame in frames] == list(range(10))
    assert frames[-1].time - frames[3].time == pytest.approx(sent[9] - sent[3], rel=0.4)


@pytest.mark.parametrize(("gap", "expected"), [(1 / 5, 1 / 5), (1 / 30, 1 / 30), (1 / 120, 1 / 120), (0.0001, 1 / 25)])
def test_frames_that_come_faster_than_any_camera_are_a_recording(gap, expected):
    clock = ArrivalClock(usual_gap=1 / 25)
    last = [clock.place(None, 1000 + index * gap) for index in range(901)][-1]
    assert (last.time, last.duration) == pytest.approx((900 * expected, expected))


@pytest.mark.parametrize("times", [[0], [0, 12, 24], [0, 0.04, 0.08, 0.12, 0.16, 20, 20.04, 20.08]], ids=str)
@pytest.mark.parametrize("suffix", ["mp4", "mkv"])
def test_a_slide_comes_with_its_sound_and_not_after_all_of_it(tmp_path, times, suffix):
    def quick(video):
        video.container.container_options["max_interleave_delta"] = "0"

    pictures = [numbered(5 * index) for index in range(len(times))]
    path = write_clip(tmp_path / f"a.{suffix}", pictures, times, sound=tone(40, 0), sound_codec="mp2", setup=quick)
    heard = 0
    shown = []
    with opened(path, pytest.fail) as source:
        for item in source.read(sound=True):
            if isinstance(item, Sound):
                heard = item.end
            else:
                shown.append((number_of(item), item.time))
                assert heard < item.time + 10
    assert shown == [(5 * index, pytest.approx(time, abs=0.02)) for index, time in enumerate(times)]


def test_a_seek_keeps_the_sound_that_is_stored_before_its_picture(tmp_path):
    with av.open(path := tmp_path / "song.mkv", "w") as output:
        video = output.add_stream("mjpeg", 1, width=32, height=32, pix_fmt="yuvj420p")
        audio = output.add_stream("mp2", 48000, layout="mono")
        song = av.AudioFrame.from_ndarray(tone(40)[None], "s16", "mono")
        song.sample_rate, song.pts = 48000, 0
        output.mux([*audio.encode(song), *audio.encode()])
        output.mux([*video.encode(av.VideoFrame(32, 32, "yuvj420p")), *video.encode()])
    _, sounds = items_of(path, start=5)
    assert sounds[0].time == pytest.approx(5, abs=0.1)


def combing(frame):
    luma = frame.image.planes((64, 48), None).luma.astype(int)
    return abs(np.diff(luma, axis=0)).mean()


def combed_pictures():
    """A bar that moves between the two fields of every frame."""
    pictures = [np.zeros((48, 64, 3), np.uint8) for _ in range(4)]
    for index, picture in enumerate(pictures):
        picture[0::2, 16 * index : 16 * index + 8] = 255
        picture[1::2, 16 * index + 8 : 16 * index + 16] = 255
    return pictures


def test_a_stream_that_only_its_container_flags_is_deinterlaced(tmp_path):
    def flag(video):
        video.codec_context.field_order = 2  # top field first
        video.codec_context.color_range = 2

    frames = frames_of(write_clip(tmp_path / "a.mov", combed_pictures(), codec="mjpeg", setup=flag))
    assert [combing(frame) < 15 for frame in frames] == [True] * 4


@pytest.mark.parametrize("flagged", [True, False])
def test_what_is_flagged_as_interlaced_is_deinterlaced(tmp_path, flagged):
    def flag(video):
        video.codec_context.colorspace = 1
        video.codec_context.options["x264-params"] = "tff=1" if flagged else ""

    frames = frames_of(write_clip(tmp_path / "a.mkv", combed_pictures(), setup=flag))
    assert [frame.time for frame in frames] == pytest.approx([0, 0.04, 0.08, 0.12])
    assert {(frame.image.size, frame.image.frame.colorspace) for frame in frames} == {((64, 48), 1)}
    assert all((combing(frame) < 15) == flagged for frame in frames)


@pytest.mark.parametrize("codec", ["libx264", "mpeg2video"])
def test_an_aspect_change_in_mid_stream_is_followed(tmp_path, codec):
    def programme(aspect):
        def stretch(video):
            video.codec_context.sample_aspect_ratio = aspect

        return write_clip(tmp_path / "part.ts", [quadrants(96, 72)] * 30, codec=codec, setup=stretch).read_bytes()

    path = tmp_path / "both.ts"
    path.write_bytes(programme(Fraction(1)) + programme(Fraction(4, 3)))
    assert [frame.image.size for frame in frames_of(path)] == [(96, 72)] * 30 + [(128, 72)] * 30
    assert frames_of(path, 2)[0].image.size == (128, 72)


def multiplex(path, *programmes):
    """Each programme is a width, a level of sound or None, and the start of its clock. PyAV writes one to a file."""
    packets = []
    table = b""
    for number, (width, level, clock) in enumerate(programmes, 1):
        options = {
            "mpegts_service_id": number,
            "mpegts_pmt_start_pid": 0x1000 + number,
            "mpegts_start_pid": 0x100 * number,
            "output_ts_offset": clock,
        }
        options = {name: str(value) for name, value in options.items()}
        sound = None if level is None else tone(1, level)
        data = write_clip(path, [quadrants(width)] * 25, sound=sound, container_options=options).read_bytes()
        own = [data[at : at + 188] for at in range(0, len(data), 188)]
        packets += [(at / len(own), each) for at, each in enumerate(own) if int.from_bytes(each[1:3]) & 0x1FFF > 0x11]
        table += number.to_bytes(2) + (0xF000 + number).to_bytes(2)
    section = b"\0\xb0" + bytes([len(table) + 9]) + b"\0\1\xc1\0\0" + table
    checksum = 0xFFFFFFFF
    for byte in section:
        checksum ^= byte << 24
        for _ in range(8):
            checksum = (checksum << 1) ^ (0x104C11DB7 if checksum >> 31 else 0)
    association = (b"\x47\x40\0\x10\0" + section + checksum.to_bytes(4)).ljust(188, b"\xff")
    path.write_bytes(association + b"".join(each for _, each in sorted(packets, key=lambda packet: packet[0])))
    return path


def test_the_sound_and_the_clock_are_those_of_the_pictures_own_programme(tmp_path):
    frames, sounds = items_of(multiplex(tmp_path / "a.ts", (32, 0, 0), (96, 8000, 900), (64, 0, 0)))
    assert frames[0].image.size == (96, 64) and frames[-1].time == pytest.approx(1, abs=0.1)
    assert sounds[20].samples.max() > 4000 and sounds[0].time == pytest.approx(0, abs=0.1)
    assert items_of(multiplex(tmp_path / "a.ts", (32, 8000, 0), (96, None, 0)))[1] == []


def test_b_frames_in_an_avi_are_evenly_spaced(tmp_path):
    with av.open(path := tmp_path / "a.avi", "w") as output:
        video = output.add_stream("libx264", 25, {"x264-params": "b-adapt=0:scenecut=0"}, width=64, height=48)
        for index in range(20):
            output.mux(video.encode(av.VideoFrame.from_ndarray(numbered(index), "rgb24")))
        output.mux(video.encode())
    assert np.diff([frame.time for frame in frames_of(path)]) == pytest.approx([0.04] * 19)
