"""What a playlist holds besides its segments: keys and headers."""

from base64 import b64encode
from urllib.parse import quote

import numpy as np
import pytest
from Cryptodome.Cipher import AES
from Cryptodome.Util.Padding import pad

from asciicam import AsciicamError
from asciicam.sources.source import Sound
from asciicam.sources.streaming import manifest
from tests.sources.io.test_http import ALL, hls, numbers
from tests.sources.streaming.test_sites import flashes_and_beeps, remux
from tests.support import servers
from tests.support.media import flash_and_beep, frames_of, numbered, opened, write_clip

KEY = b"sixteen /+\xff bytes"[:16]
END = "#EXT-X-ENDLIST"


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with servers.http(tmp_path) as server:
        yield server


def fragments(folder, first, size=(48, 64), **encoding):
    """The lines for twenty frames in two segments."""
    pictures = [np.resize(numbered(first + n), (*size, 3)) for n in range(20)]
    folder.mkdir()
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)  # where FFmpeg puts init.mp4 on Windows
        options = {"hls_time": "0.4", "hls_segment_type": "fmp4", "hls_flags": "split_by_time"}
        write_clip(folder / "list.m3u8", pictures, options=options, **encoding)
    segments = [f"#EXTINF:0.4,\n{folder.name}/list{n}.m4s" for n in range(2)]
    return ["#EXT-X-DISCONTINUITY", f'#EXT-X-MAP:URI="{folder.name}/init.mp4"', *segments]


def playlist(*lines):
    return "\n".join(["#EXTM3U", "#EXT-X-TARGETDURATION:1", *lines])


@pytest.mark.parametrize("uri", [f"data:text/plain;base64,{b64encode(KEY).decode()}", f"data:,{quote(KEY)}"])
def test_a_key_in_the_playlist_itself(server, tmp_path, uri):
    path = hls(tmp_path)
    for segment in tmp_path.glob("*.ts"):
        segment.write_bytes(AES.new(KEY, AES.MODE_CBC, bytes(16)).encrypt(pad(segment.read_bytes(), 16)))
    tag = f'#EXT-X-KEY:METHOD=AES-128,URI="{uri}",IV=0x{bytes(16).hex()}'
    path.write_text(path.read_text().replace("#EXTINF", f"{tag}\n#EXTINF", 1))
    assert numbers(path) == numbers(f"{server.url}/list.m3u8") == ALL
    path.write_text(path.read_text().replace(uri, "data:;base64,A"))
    with pytest.raises(AsciicamError, match="malformed data: URI"):
        frames_of(path)


def test_an_address_of_any_length(server, tmp_path):
    path = hls(tmp_path)
    query = "?token=" + "a/" * 2000 + "end"
    path.write_text(path.read_text().replace(".ts", ".ts" + query))
    assert numbers(f"{server.url}/list.m3u8") == ALL
    assert "/list4.ts" + query in server.requests


def test_each_header_applies_to_the_segments_after_it(server, tmp_path):
    silence = np.zeros(38400, np.int16)
    parts = fragments(tmp_path / "a", 0, sound=silence) + fragments(tmp_path / "b", 20, (96, 160), sound=silence)
    (tmp_path / "list.m3u8").write_text(playlist(*parts, END))
    for name in ("list.m3u8", f"{server.url}/list.m3u8"):
        assert numbers(name) == ALL[:40]
        assert numbers(name, 1.4)[0] in range(31, 36)
    assert [frame.image.size for frame in frames_of("list.m3u8")] == [(64, 48)] * 20 + [(160, 96)] * 20
    with opened("list.m3u8", pytest.fail) as source:
        assert max(item.end for item in source.read(sound=True) if isinstance(item, Sound)) > 1.4


@pytest.mark.parametrize("size", [(48, 64), (96, 160)], ids=str)
def test_a_new_header_in_a_live_stream(server, tmp_path, size):
    first = fragments(tmp_path / "a", 0)
    (tmp_path / "list.m3u8").write_text(playlist(*first[1:], *fragments(tmp_path / "b", 20, size), END))
    server.faults["/list.m3u8"] = [lambda handler: handler.reply(200, playlist(*first[1:]).encode())]
    assert numbers(f"{server.url}/list.m3u8") == ALL[:40]


def test_sound_that_comes_apart_stays_in_step_when_timestamps_start_over(server, tmp_path):
    remux(
        flash_and_beep(tmp_path / "whole.mp4", 3),
        tmp_path / "a.mpd",
        ["video", "audio"],
        seg_duration="1",
        hls_playlist="1",
    )
    for path in tmp_path.glob("media_*.m3u8"):
        part = [line for line in path.read_text().split() if line.startswith(("#EXT-X-MAP", "#EXTINF", "chunk"))]
        path.write_text(playlist(*[*part, "#EXT-X-DISCONTINUITY"] * 3, END))
    with opened("master.m3u8", pytest.fail) as source:
        flashes, beeps = flashes_and_beeps(list(source.read(sound=True)))
    assert len(flashes) == 9 and flashes[-1] < 9 and beeps == pytest.approx(flashes, abs=0.05)


def test_a_change_of_codec_is_named(server, tmp_path):
    parts = fragments(tmp_path / "a", 0) + fragments(tmp_path / "b", 20, codec="mpeg4")
    (tmp_path / "list.m3u8").write_text(playlist(*parts, END))
    with pytest.raises(AsciicamError, match="EXT-X-MAP"):
        frames_of("list.m3u8")


def test_a_codec_that_cannot_be_remuxed_still_plays(server, tmp_path):
    (tmp_path / "list.m3u8").write_text(playlist(*fragments(tmp_path / "a", 0, codec="libvpx-vp9"), END))
    assert numbers("list.m3u8") == ALL[:20]


def test_a_playlist_of_too_many_lines_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(manifest, "MAX_LINES", 5)
    with pytest.raises(AsciicamError, match="limit of 5 lines"):
        frames_of(hls(tmp_path))
