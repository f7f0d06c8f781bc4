"""Folders and lists become the inputs that they hold."""

from pathlib import Path

import pytest

from asciicam import AsciicamError
from asciicam.sources import lists
from asciicam.sources.lists import expand
from asciicam.sources.opening import open_source
from tests.support import servers


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my films").mkdir()
    for name in ("a.mp4", "é.png", "my films/b.mkv"):
        (tmp_path / name).touch()


def names(*given):
    return [Path(each.name).name for each in expand(list(given))[0]]


def test_a_folder_gives_its_own_media_in_natural_order():
    Path("my films/deeper.mp4").mkdir()
    for name in ("10.JPG", "2.jpg", "B2.png", ".hidden.jpg", "b.srt", "notes.txt", "list.m3u", "deeper.mp4/c.jpg"):
        Path("my films", name).touch()
    assert names("my films") == ["2.jpg", "10.JPG", "b.mkv", "B2.png"]


def test_other_names_stay_as_they_are():
    Path("hls.m3u8").write_text("#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\na.mp4\n")
    given = ["-", "a.mp4", "a.mp4", "missing.m3u", "hls.m3u8", "http://127.0.0.1/" + "long" * 2000 + ".m3u"]
    assert [each.name for each in expand(given)[0]] == given


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_list_as_players_write_it(encoding, newline):
    entries = ["#EXTM3U", "#EXTINF:3,A title", "b.mkv ", "", r"..\é.png", Path("é.png").absolute().as_uri()]
    entries += ["../my%20films/b.mkv", str(Path("a.mp4").absolute()), "."]
    Path("my films/list.M3U").write_bytes(newline.join(entries).encode(encoding))
    assert names("my films/list.M3U") == ["b.mkv", "é.png", "é.png", "b.mkv", "a.mp4", "b.mkv"]


def test_lists_may_include_each_other_and_themselves():
    Path("one.m3u").write_text("one.m3u\ntwo.m3u8\na.mp4")
    Path("two.m3u8").write_text("my films/b.mkv\none.m3u")
    assert names("one.m3u") == ["b.mkv", "a.mp4"]


def test_a_bad_entry_fails_in_its_turn_and_opens_nothing(tmp_path):
    Path("empty").mkdir()
    with servers.http(tmp_path) as server:
        entries = [server.url + "/a.mp4?key=hunter2", "-", "empty", "é.png", "a.mp4"]
        Path("list.m3u").write_bytes("\n".join(entries).encode("cp1252"))
        (*bad, good), _ = expand(["list.m3u"])
        causes = ["a local list may not open", "not there", "no video or picture", "not UTF-8"]
        for each, cause in zip(bad, causes, strict=True):
            with pytest.raises(AsciicamError, match=cause) as refusal:
                open_source(each, print)
            assert "hunter2" not in each.name + str(refusal.value)
    assert Path(good.name).samefile("a.mp4") and not server.requests


def test_nothing_to_play_is_an_error(monkeypatch):
    Path("empty").mkdir()
    Path("empty.m3u").write_text("#EXTM3U\n")
    Path("long.m3u").write_text("a.mp4\n" * 4)
    monkeypatch.setattr(lists, "MAX_INPUTS", 3)
    for name, cause in {"empty": "folder with no video", "empty.m3u": "names no video", "long.m3u": "limit"}.items():
        with pytest.raises(AsciicamError, match=cause):
            expand([name])
