"""Folders and lists become the inputs that they hold."""

import tracemalloc
import unicodedata
from contextlib import suppress
from pathlib import Path

import pytest

from asciicam import AsciicamError
from asciicam.sources import lists
from asciicam.sources.inputs import named
from asciicam.sources.lists import ListByUrl, expand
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


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        *(("cp1252", name) for name in ("Été à la mer", "Noël", "Straße")),
        ("mac_roman", "Müller"),
        ("cp1251", "Отпуск на море"),
        ("gbk", "生日快乐"),
        ("cp932", "夏休みの表示"),
    ],
)
def test_a_list_in_a_code_page(encoding, name):
    Path("my films", f"{name}.mp4").touch()
    Path("list.m3u").write_bytes(f"#EXTM3U\r\n#EXTINF:5,{name}\r\nmy films\\{name}.mp4\r\n".encode(encoding))
    assert names("list.m3u") == [f"{name}.mp4"]


@pytest.mark.parametrize(
    "entry",
    [
        r"MY FILMS\..\É.PNG",
        unicodedata.normalize("NFD", "é.png"),
        r"C:\Users\me\Pictures\É.png",
        "file:///C:/Users/me/e%CC%81.png",
        "/Users/me/Pictures/é.png",
    ],
)
def test_a_list_from_another_system_finds_its_files(entry):
    Path("list.m3u").write_text(f"#EXTM3U\r{entry}\r", "utf-8")
    [found], _ = expand(["list.m3u"])
    assert Path(found.name).samefile("é.png")


@pytest.mark.parametrize(
    ("encoding", "there", "missing"), [("utf-8", "Müller", "Möller"), ("cp1251", "Episode один", "Episode пять")]
)
def test_another_file_does_not_stand_in_for_a_missing_one(encoding, there, missing):
    Path(f"{there}.mp4").touch()
    Path("list.m3u").write_bytes(f"{missing}.mp4".encode(encoding))
    with pytest.raises(AsciicamError, match="not there"):
        expand(["list.m3u"])


def test_files_that_differ_only_in_case_are_not_guessed_at():
    if Path("A.mp4").exists():
        pytest.skip("this file system ignores case")
    Path("A.mp4").touch()
    Path("list.m3u").write_text("A.mp4\na.mp4\nA.MP4")
    (upper, lower, unclear), _ = expand(["list.m3u"])
    assert (upper.title, lower.title) == ("A.mp4", "a.mp4") and "several files" in unclear.reason


@pytest.mark.parametrize("head", ["", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n"])
def test_blank_lines_take_memory_in_proportion(head):
    def peak(count):
        Path("list.m3u").write_text(head + "\n" * count + "a.mp4", newline="\n")
        tracemalloc.start()
        with suppress(AsciicamError):
            open_source(expand(["list.m3u"])[0][0], print)
        try:
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(1)
    assert peak(2_000_000) < 5 * 2_000_000


def listed(url):
    with pytest.raises(ListByUrl, match="is a list of videos") as found:
        open_source(named(url) if isinstance(url, str) else url, print)
    return found.value.entries


@pytest.mark.parametrize(
    ("path", "head"), [("get.php", '#EXTM3U url-tvg="x"\n#EXT-X-VERSION:3\n#EXTINF:-1,One\n'), ("tv.m3u8", "")]
)
def test_a_list_by_url_leads_only_to_urls(tmp_path, path, head):
    local = (tmp_path / "a.mp4").as_uri()
    with servers.http(tmp_path) as server:
        own = server.url.replace("//", "//me:hunter2@")
        Path(path).write_text(f"{head}a.mp4\n{path}\n-\nrtsp://127.0.0.1:1/live\n{local}\n")
        entries = listed(f"{own}/{path}")
    assert [each.name for each in entries] == [f"{own}/a.mp4", f"{own}/-", "rtsp://127.0.0.1:1/live", local]
    with pytest.raises(AsciicamError, match="only http"):
        open_source(entries[-1], print)


def test_lists_by_url_cannot_nest_without_end(tmp_path):
    with servers.http(tmp_path) as server:
        server.special["/tv"] = lambda handler: handler.reply(200, b"#EXTM3U\ntv?%d" % len(server.requests))
        entry = server.url + "/tv"
        for _ in range(lists.MAX_NESTING):
            [entry] = listed(entry)
        with pytest.raises(AsciicamError, match="inside each other"):
            open_source(entry, print)


def test_lists_may_include_each_other_and_themselves():
    Path("one.m3u").write_text("one.m3u\ntwo.m3u8\na.mp4")
    Path("two.m3u8").write_text("my films/b.mkv\none.m3u")
    assert names("one.m3u") == ["b.mkv", "a.mp4"]


def test_a_bad_entry_fails_in_its_turn_and_opens_nothing(tmp_path):
    Path("empty").mkdir()
    with servers.http(tmp_path) as server:
        entries = [server.url + "/a.mp4?key=hunter2", "-", "empty", "è.png", "a.mp4"]
        Path("list.m3u").write_bytes("\n".join(entries).encode("cp1252"))
        (*bad, good), _ = expand(["list.m3u"])
        causes = ["a local list may not open", "not there", "no video or picture", "save the list as UTF-8"]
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


@pytest.mark.parametrize("text", ["a.mp4\n", "#EXTM3U\na.mp4\n"])
def test_a_list_is_named_as_one_where_a_single_source_is_wanted(text):
    Path("list.m3u").write_text(text)
    with pytest.raises(AsciicamError, match=r"list\.m3u is a list of videos; name one of them"):
        open_source(named("list.m3u"), print)
