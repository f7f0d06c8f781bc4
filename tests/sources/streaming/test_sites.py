"""Pages on a local server, played through yt-dlp."""

import ssl
import subprocess
import sys
import time

import av
import numpy as np
import pytest
import trustme
from yt_dlp import YoutubeDL
from yt_dlp.extractor.common import InfoExtractor
from yt_dlp.utils import ExtractorError, LazyList

from asciicam import AsciicamError
from asciicam.sources.io import retries
from asciicam.sources.source import SAMPLE_RATE, Frame, Sound
from asciicam.sources.streaming import sites
from tests.support import servers
from tests.support.media import asciicam, fails_with, flash_and_beep, frames_of, numbered, opened, write_clip
from tests.support.systems import WINDOWS

SECONDS = 6
PAGE = "<!DOCTYPE html><html><title>A film</title><body><video>{}</video></body></html>"
MANIFEST = f"""<MPD xmlns="urn:mpeg:dash:schema:mpd:2011" type="static" mediaPresentationDuration="PT{SECONDS}S">
<Period>
<AdaptationSet mimeType="video/mp4" codecs="avc1.64000a">
<Representation id="large" width="1920" height="1080" bandwidth="9000"><BaseURL>large.mp4</BaseURL></Representation>
<Representation id="small" width="640" height="360" bandwidth="900"><BaseURL>video.mp4</BaseURL></Representation>
</AdaptationSet><AdaptationSet mimeType="audio/mp4" codecs="mp4a.40.2">
<Representation id="sound" bandwidth="90"><BaseURL>audio.mp4</BaseURL></Representation>
</AdaptationSet></Period></MPD>"""
PAGES = {"whole": "whole.mp4", "apart": "apart.mpd", "dash": "parts/film.mpd", "hls": "parts/master.m3u8"}


def page(*addresses):
    return PAGE.format("".join(f'<source src="{address}">' for address in addresses))


def remux(source, target, kinds, **options):
    with av.open(str(source)) as whole, av.open(target.as_posix(), "w", options=options) as output:
        copies = {each: output.add_stream_from_template(each) for each in whole.streams if each.type in kinds}
        for packet in whole.demux(*copies):
            if packet.size:
                packet.stream = copies[packet.stream]
                output.mux(packet)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    whole = flash_and_beep(folder / "whole.mp4", SECONDS)
    for kind in ("video", "audio"):
        remux(whole, folder / f"{kind}.mp4", [kind])
    (folder / "parts").mkdir()
    remux(whole, folder / "parts/film.mpd", ["video", "audio"], seg_duration="1", hls_playlist="1")
    (folder / "apart.mpd").write_text(MANIFEST)
    for name, address in PAGES.items():
        (folder / name).write_text(page(address))
    return folder


@pytest.fixture
def server(site):
    with servers.http(site) as server:
        yield server


def serve(server, path, text):
    server.special[path] = lambda handler: handler.reply(200, text.encode(), Content_Type="text/html")
    return server.url + path


def flashes_and_beeps(items):
    frames = [item for item in items if isinstance(item, Frame)]
    sounds = [item for item in items if isinstance(item, Sound)]
    loud = np.concatenate([each.time + np.flatnonzero(abs(each.samples[:, 0]) > 5000) / SAMPLE_RATE for each in sounds])
    flashes = [frame.time for frame in frames if frame.image.planes((8, 8), None).luma.mean() > 128]
    return flashes, loud[np.diff(loud, prepend=-1) > 0.5]


@pytest.fixture
def extractor(server, monkeypatch):
    """Makes a site's own extractor of a function, and returns its page."""

    def install(extract):
        class TestIE(InfoExtractor):
            _VALID_URL = r".*/own"

            def _real_extract(self, url):
                return {"id": "1", "title": "A film", "ext": "mp4", **extract(self)}

        monkeypatch.setattr(
            YoutubeDL, "add_default_info_extractors", lambda client: client.add_info_extractor(TestIE())
        )
        return server.url + "/own"

    return install


def only_if(server, paths, allowed):
    for path in paths:
        server.special[path] = lambda handler: handler.reply_with_file() if allowed(handler) else handler.reply(403)


def video_parts(site):
    return [f"/parts/{path.name}" for path in [site / "init-stream0.m4s", *sorted(site.glob("parts/chunk-stream0*"))]]


@pytest.mark.parametrize("name", PAGES)
def test_sound_and_picture_stay_together_through_seeks(server, name):
    said = []
    with opened(f"{server.url}/{name}", said.append) as source:
        for start in (0, 4.2, 1.2):
            items = list(source.read(start, sound=True))
            frames = [item for item in items if isinstance(item, Frame)]
            sounds = [item for item in items if isinstance(item, Sound)]
            flashes, beeps = flashes_and_beeps(items)
            assert frames[0].time == pytest.approx(start, abs=0.05)
            assert len(flashes) == SECONDS - int(start) and beeps == pytest.approx(flashes, abs=0.03)
            assert isinstance(items[0], Sound) and len(items) - items.index(frames[-1]) < len(sounds) / 4
        assert source.seekable and source.has_sound and source.duration == pytest.approx(SECONDS, abs=0.2)
    assert not said and "/large.mp4" not in server.requests


def test_the_video_gets_the_pages_headers_and_cookies_but_not_its_secrets(server, site):
    seen = []

    def video(handler):
        seen.append(handler.headers)
        handler.reply_with_range((site / "whole.mp4").read_bytes())

    def members_only(handler):
        if handler.headers["Authorization"] != "Basic bWU6aHVudGVyMg==":
            return handler.reply(401, WWW_Authenticate='Basic realm="test"')
        return handler.reply(200, page(f"{other.url}/v.mp4").encode(), Set_Cookie="visit=1")

    with servers.http(site) as other:
        other.special["/v.mp4"] = video
        server.special["/members"] = members_only
        assert frames_of(server.url.replace("//", "//me:hunter2@") + "/members?key=hunter2", 5.9)
    assert {(each["Referer"], each["Cookie"], each["Authorization"]) for each in seen} == {
        (server.url + "/", "visit=1", None)
    }


@pytest.mark.parametrize("status", [None, 400, 403, 404, 406, 412, 416, 429, 503])
def test_a_site_that_answers_only_browsers(server, monkeypatch, status):
    monkeypatch.setattr(retries, "FIRST_DELAYS", [0])
    path = "/watch" if status == 404 else "/watch.php"
    server.special[path] = lambda handler: (
        handler.reply(200, page("whole.mp4").encode())
        if "Mozilla" in handler.headers["User-Agent"]
        else status and handler.reply(status)
    )
    assert frames_of(server.url + path, 5.9)


def test_the_reason_for_a_refusal_is_told(server, extractor):
    def private(_):
        raise ExtractorError("This video is private", expected=True)

    server.special["/never"] = server.special["/own"] = lambda handler: handler.reply(403)
    with pytest.raises(AsciicamError, match="the server said 403"):
        frames_of(server.url + "/never")
    with pytest.raises(AsciicamError, match=r"\(This video is private\)"):
        frames_of(extractor(private))


def test_any_markup_is_a_page(server):
    feed = f'<rss><channel><title>A</title><item><enclosure url="{server.url}/whole.mp4"/></item></channel></rss>'
    for text in ('<span><svg></svg></span><video src="whole.mp4"></video>', feed, MANIFEST):
        assert frames_of(serve(server, "/odd", text), 5.9)


def test_a_video_is_waited_for_until_it_is_available(server, extractor):
    def video(_):
        opens = time.time() + 1
        server.faults["/whole.mp4"] = [lambda handler: (early.append(time.time() < opens), handler.reply_with_file())]
        return {"url": server.url + "/whole.mp4", "available_at": opens}

    early = []
    assert frames_of(extractor(video), 5.9) and early == [False]
    with pytest.raises(AsciicamError, match="not be available for another 59:5"):
        frames_of(extractor(lambda _: {"url": server.url + "/whole.mp4", "available_at": time.time() + 3600}))


@pytest.mark.parametrize("kind", ["lazy", "untimed", "hls", "hls in hand"])
def test_segments_as_extractors_give_them(server, site, extractor, tmp_path, monkeypatch, kind):
    monkeypatch.chdir(tmp_path)
    header, *parts = video_parts(site)
    only_if(server, [header, *parts], lambda handler: handler.path.endswith("?key=1"))
    fragments = [{"path": header}] + [{"path": part, "duration": SECONDS / len(parts)} for part in parts]
    dash = {"url": server.url, "protocol": "http_dash_segments", "fragment_base_url": server.url}
    text = (site / "parts/media_0.m3u8").read_text()
    video = {
        "lazy": dash | {"fragments": LazyList(iter(fragments))},
        "untimed": dash | {"fragments": [{"path": each["path"]} for each in fragments]},
        "hls": {"url": server.url + "/parts/media_0.m3u8"},
        "hls in hand": {"url": server.url + "/parts/gone.m3u8", "hls_media_playlist_data": text},
    }[kind]
    with opened(extractor(lambda _: {"formats": [video | {"extra_param_to_segment_url": "key=1"}]})) as source:
        assert len(list(source.read())) == 25 * SECONDS
        assert source.seekable == (kind != "untimed")
    assert not list(tmp_path.iterdir())


def test_the_downloader_says_what_it_lost(server, site, extractor):
    fragments = [{"url": server.url + path} for path in video_parts(site)]
    url = extractor(lambda _: {"url": server.url, "protocol": "http_dash_segments", "fragments": fragments})
    said = []
    fragments[2]["url"] += "gone"
    assert frames_of(url, notify=said.append) and "skipped a segment" in said[0]
    fragments[0]["url"] += "gone"
    with pytest.raises(AsciicamError, match=r"yt-dlp cannot download.*404"):
        frames_of(url)


def test_yt_dlp_keeps_its_request_handlers(server, extractor):
    def video(self):
        assert self._download_webpage("data:,words", "1") == "words"
        assert {"Urllib", "Requests", "Websockets"} <= set(self._downloader._request_director.handlers)
        self._download_webpage(server.url + "/whole", "1", impersonate=True, require_impersonation=True)
        return {"url": server.url + "/whole.mp4", "request_extensions": {"impersonate": True}}

    only_if(server, ["/whole", "/whole.mp4"], lambda handler: "sec-ch-ua" in handler.headers)
    assert len(frames_of(extractor(video))) == 25 * SECONDS


@pytest.mark.parametrize("guarded", ["/whole", "/whole.mp4"])
def test_a_host_that_insists_on_the_page_gets_it_without_the_query(server, site, extractor, guarded):
    def video(self):
        headers = {"Referer": server.url + "/own?key=hunter2"}
        self._download_webpage(other.url + "/whole", "1", headers=headers)
        return {"url": other.url + "/whole.mp4", "http_headers": headers}

    with servers.http(site) as other:
        only_if(other, [guarded], lambda handler: handler.headers["Referer"] == server.url + "/own")
        with opened(extractor(video)) as source:
            assert source.seekable and next(source.read())


def test_a_host_that_refuses_ranges(server):
    only_if(server, ["/whole.mp4"], lambda handler: "Range" not in handler.headers)
    assert len(frames_of(server.url + "/whole")) == 25 * SECONDS


def test_a_page_cannot_name_a_local_file(server, site):
    local = (site / "whole.mp4").as_uri()
    serve(server, "/local.mpd", MANIFEST.replace("video.mp4", local).replace("large.mp4", local))
    for address in (local, "local.mpd", (site / "apart.mpd").as_uri()):
        with pytest.raises(AsciicamError):
            frames_of(serve(server, "/bad", page(address)))


@pytest.mark.parametrize(
    ("text", "words"), [(PAGE.format(""), "no video that yt-dlp can find"), (page("hunter2/gone.mp4?a=b"), "404")]
)
def test_a_failure_is_one_line_without_secrets(server, text, words):
    done = asciicam(serve(server, "/bad", text) + "?key=hunter2")
    fails_with(done, words)
    assert "hunter2" not in done.stderr


def test_a_video_by_another_protocol_is_refused(server):
    with pytest.raises(AsciicamError, match="no video that comes by HTTP, HLS or DASH"):
        frames_of(serve(server, "/bad", page(server.url.replace("http", "rtmp") + "/a.flv")))


def test_without_the_extra_the_error_says_to_install_it(server, monkeypatch):
    monkeypatch.setattr(sites, "find_spec", lambda _: None)
    with pytest.raises(AsciicamError, match=r"web page.*install the extra `sites`"):
        frames_of(server.url + "/whole")


def test_a_page_is_trusted_as_any_other_url_is(site, tmp_path, monkeypatch):
    authority = trustme.CA()
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1", "localhost").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    with servers.http(site, tls=context) as server:
        url = servers.by_name(server) if WINDOWS else server.url
        assert frames_of(url + "/whole", 5.9)


def test_it_reads_no_configuration_or_plugin_and_writes_nothing(server, tmp_path):
    (plugins := tmp_path / "yt-dlp/plugins/mine/yt_dlp_plugins/extractor").mkdir(parents=True)
    (plugins / "mine.py").write_text("print('a plugin ran')")
    (tmp_path / "yt-dlp/config").write_text("--no-such-option")
    before = set(tmp_path.rglob("*"))
    homes = dict.fromkeys(["HOME", "APPDATA", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"], str(tmp_path))
    done = asciicam(server.url + "/apart", "--frames", 1, "--cols", 8, env=homes, cwd=tmp_path)
    assert (done.returncode, done.stderr, done.stdout.count("\n")) == (0, "", 3)
    assert set(tmp_path.rglob("*")) == before


def test_a_videos_own_url_does_not_load_it(tmp_path):
    write_clip(tmp_path / "a.mp4", [numbered(0)])
    script = "import asciicam, sys; list(asciicam.open(sys.argv[1])); sys.exit('yt_dlp' in sys.modules)"
    with servers.http(tmp_path) as server:
        subprocess.run([sys.executable, "-c", script, server.url + "/a.mp4"], check=True)
