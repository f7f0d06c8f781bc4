"""A failure that passes ends nothing, and one that lasts ends in time."""

import time
from email.utils import formatdate
from types import SimpleNamespace

import pytest

from asciicam import AsciicamError
from asciicam.sources.io import retries, urls
from tests.sources.io.test_http import ALL, hls, numbers
from tests.support import servers
from tests.support.media import numbered, write_clip

FAULTS = {
    "502": lambda handler: handler.reply(502),
    "503": lambda handler: handler.reply(503, Retry_After="soon"),
    "429": lambda handler: handler.reply(429, Retry_After=2),
    "hang up": lambda handler: None,
    "stall": lambda handler: handler.server.ended.wait(60),
}


@pytest.fixture
def waits(monkeypatch):
    waits = []
    monkeypatch.setattr(retries, "time", SimpleNamespace(sleep=waits.append))
    monkeypatch.setattr(urls, "STALL_SECONDS", 1)
    return waits


@pytest.fixture
def server(tmp_path, waits):
    with servers.http(tmp_path) as server:
        yield server


@pytest.mark.parametrize("fault", FAULTS)
def test_a_film_goes_on_where_it_was(server, tmp_path, fault):
    video = write_clip(tmp_path / "a.mp4", [numbered(n) for n in ALL]).read_bytes()
    server.faults["/a.mp4"] = [FAULTS["503"], lambda handler: handler.reply_with_range(video, sent=500), FAULTS[fault]]
    assert numbers(f"{server.url}/a.mp4") == ALL


@pytest.mark.parametrize("fault", FAULTS)
def test_a_live_stream_loses_nothing(server, tmp_path, fault):
    lines = hls(tmp_path).read_text().splitlines()
    beginning = "\n".join(lines[: lines.index("list1.ts") + 1]).encode()
    server.faults["/list.m3u8"] = [lambda handler: handler.reply(200, beginning), FAULTS[fault]]
    server.faults["/list3.ts"] = [FAULTS[fault]]
    assert numbers(f"{server.url}/list.m3u8") == ALL


def test_a_segment_that_is_cut_off_is_read_again_without_ranges(server, tmp_path):
    hls(tmp_path)
    data = (tmp_path / "list2.ts").read_bytes()
    server.faults["/list2.ts"] = [lambda handler: handler.reply(200, data[:900], Content_Length=len(data))]
    server.special["/list2.ts"] = lambda handler: handler.reply(200, data, Content_Length=len(data))
    assert numbers(f"{server.url}/list.m3u8") == ALL


def test_a_segment_that_is_always_slow_is_waited_for(server, tmp_path):
    hls(tmp_path)
    server.special["/list2.ts"] = lambda handler: (time.sleep(1.5), handler.reply_with_file())
    assert numbers(f"{server.url}/list.m3u8") == ALL


def test_retry_after_is_honoured_within_the_bound(server, tmp_path, waits):
    hls(tmp_path)
    server.faults["/list1.ts"] = [lambda handler: handler.reply(503, Retry_After=30)]
    server.faults["/list2.ts"] = [lambda handler: handler.reply(429, Retry_After=formatdate(time.time() + 20))]
    server.faults["/list3.ts"] = [lambda handler: handler.reply(503, Retry_After=31)]
    said = []
    assert numbers(f"{server.url}/list.m3u8", notify=said.append) == ALL[:30] + ALL[40:]
    assert waits == pytest.approx([30, 20], abs=5) and "list3.ts: the server said 503" in said[0]


def test_only_a_temporary_error_is_retried(server, tmp_path):
    hls(tmp_path)
    server.special["/list1.ts"] = FAULTS["502"]
    (tmp_path / "list3.ts").unlink()
    assert len(numbers(f"{server.url}/list.m3u8", notify=print)) == 30
    assert [server.requests.count(f"/list{n}.ts") for n in (1, 3)] == [1 + len(retries.DELAYS), 1]


def test_one_stalled_segment_is_skipped_and_two_in_a_row_are_the_end(server, tmp_path, monkeypatch):
    monkeypatch.setattr(retries, "MAX_SECONDS", 1)
    hls(tmp_path)
    server.special["/list2.ts"] = FAULTS["stall"]
    said = []
    assert numbers(f"{server.url}/list.m3u8", notify=said.append) == ALL[:20] + ALL[30:]
    assert "list2.ts stalled" in said[0]
    server.special["/list3.ts"] = FAULTS["stall"]
    with pytest.raises(AsciicamError, match="stalled"):
        numbers(f"{server.url}/list.m3u8", notify=print)


def test_a_live_playlist_that_stands_still_is_an_error(server, tmp_path, monkeypatch):
    monkeypatch.setattr("asciicam.sources.streaming.hls.SILENCE_SECONDS", 2)
    path = hls(tmp_path)
    path.write_text(path.read_text().replace("#EXT-X-ENDLIST", "").replace("DURATION:0", "DURATION:1"))
    with pytest.raises(AsciicamError, match="stalled"):
        numbers(f"{server.url}/list.m3u8")
