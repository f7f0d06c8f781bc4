"""Pages on a local server, played through yt-dlp."""

import ssl
import subprocess
import sys

import av
import numpy as np
import pytest
import trustme

from asciicam import AsciicamError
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


@pytest.mark.parametrize("name", PAGES)
def test_sound_and_picture_stay_together_through_seeks(server, name):
    said = []
    with opened(f"{server.url}/{name}", said.append) as source:
        for start in (0, 4.2, 1.2):
            items = list(source.read(start, sound=True))
            frames = [item for item in items if isinstance(item, Frame)]
            flashes = [frame.time for frame in frames if frame.image.planes((8, 8), None).luma.mean() > 128]
            sounds = [item for item in items if isinstance(item, Sound)]
            loud = np.concatenate(
                [sound.time + np.flatnonzero(abs(sound.samples[:, 0]) > 5000) / SAMPLE_RATE for sound in sounds]
            )
            beeps = loud[np.diff(loud, prepend=-1) > 0.5]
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


def test_a_site_that_answers_only_browsers(server):
    server.special["/watch"] = lambda handler: (
        handler.reply(200, page("whole.mp4").encode())
        if "Mozilla" in handler.headers["User-Agent"]
        else handler.reply(403)
    )
    server.special["/never"] = lambda handler: handler.reply(403)
    assert frames_of(server.url + "/watch", 5.9)
    with pytest.raises(AsciicamError, match="the server said 403"):
        frames_of(server.url + "/never")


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
