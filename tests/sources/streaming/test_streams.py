import shutil
import ssl
import subprocess

import numpy as np
import pytest
import trustme

from asciicam import AsciicamError
from asciicam.sources.io import urls
from tests.support import servers
from tests.support.media import asciicam, disc, fails_with, frames_of, number_of, numbered, opened, write_clip
from tests.support.servers import by_name
from tests.support.systems import WINDOWS


@pytest.fixture
def web(tmp_path, clip):
    shutil.copy(clip, tmp_path / "clip.mp4")
    with servers.http(tmp_path) as server:
        yield server


def playlist(path, segment):
    path.write_text(f"#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\n{segment}\n#EXT-X-ENDLIST\n")
    return path


def test_http_plays_and_seeks_like_a_file(web, clip):
    assert asciicam(f"{web.url}/clip.mp4", "--start", 1).stdout == asciicam(clip, "--start", 1).stdout


def test_a_server_without_ranges_serves_an_mp4_whose_index_is_last(tmp_path):
    noise = np.random.default_rng(0).integers(256, size=(20, 240, 320, 3), dtype=np.uint8)
    write_clip(tmp_path / "a b.mp4", list(noise))
    with servers.http(tmp_path, ranges=False) as server:
        assert len(frames_of(f"{server.url}/a b.mp4", 0.41)) == 10


def test_hls_plays_from_a_server_and_from_a_folder(web, tmp_path):
    write_clip(
        tmp_path / "list.m3u8",
        [numbered(n) for n in range(50)],
        options={"hls_time": "0.4", "hls_list_size": "0"},
    )
    for source in (f"{web.url}/list.m3u8", tmp_path / "list.m3u8"):
        assert [number_of(frame) for frame in frames_of(source)] == list(range(50))
        assert number_of(frames_of(source, 1.01)[0]) == 25


def test_rtsp():
    with servers.rtsp(lambda n: disc(100 + n)) as server:
        done = asciicam(f"{server.url}/camera", "--frames", 5)
    assert (done.returncode, done.stdout.count("\f")) == (0, 4)


def show_root(authority, tls):
    """Wine 8 refuses an unknown root only if the server sends it."""
    if WINDOWS:
        authority.configure_trust(tls)


def test_certificates_are_verified(tmp_path, clip):
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    trusting = {"SSL_CERT_FILE": str(tmp_path / "authority.pem")}
    authority.issue_cert("127.0.0.1", "localhost").configure_cert(tls)
    show_root(authority, tls)
    with servers.http(clip.parent, tls) as server:
        fails_with(asciicam(f"{by_name(server)}/{clip.name}"), "certificate")
        assert asciicam(f"{by_name(server)}/{clip.name}", env=trusting).stdout.count("\f") == 49
        authority.issue_cert("elsewhere.example").configure_cert(tls)
        for host in ("127.0.0.1", "localhost"):
            fails_with(asciicam(f"{server.url.replace('127.0.0.1', host)}/{clip.name}", env=trusting), "certificate")


def test_the_certificate_of_a_playlists_segment_is_verified_too(web, tmp_path):
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    authority.issue_cert("localhost").configure_cert(tls)
    show_root(authority, tls)
    write_clip(tmp_path / "part.ts", [disc()] * 5)
    with servers.http(tmp_path, tls) as server:
        playlist(tmp_path / "list.m3u8", f"{by_name(server)}/part.ts")
        fails_with(asciicam(f"{web.url}/list.m3u8"))
        assert not server.requests
        trusting = {"SSL_CERT_FILE": str(tmp_path / "authority.pem")}
        assert asciicam(f"{web.url}/list.m3u8", env=trusting).stdout.count("\f") == 4


def test_a_stalled_stream_times_out(web, monkeypatch):
    monkeypatch.setattr(urls, "STALL_SECONDS", 1)
    with pytest.raises(AsciicamError, match="stalled"):
        frames_of(f"{web.url}/stall")


def test_q_works_while_a_stream_stalls(web, terminal):
    viewer = terminal(f"{web.url}/stall").until("opening").until(lambda: web.requests)
    assert viewer.finish() == 0 and viewer.restored


def test_a_password_is_never_shown_or_saved(web, terminal, tmp_path):
    secret = web.url.replace("://", "://me:hunter2@")
    failed = asciicam(f"{secret}/missing.mp4?token=hunter2")
    fails_with(failed, "404")
    shutil.copy(tmp_path / "clip.mp4", tmp_path / "private.mp4")
    fails_with(asciicam(f"{web.url}/private.mp4"), "401")
    asciicam(f"{secret}/private.mp4", "-o", tmp_path / "page.html")
    viewer = terminal(f"{secret}/private.mp4").until("fps")
    shown = [failed.stderr, (tmp_path / "page.html").read_text(), viewer.output.decode(errors="replace")]
    assert not any("hunter2" in text for text in [*shown, asciicam("a.mp4", secret).stderr])


def test_a_local_file_never_opens_the_network(web, tmp_path):
    (tmp_path / "script.mp4").write_text(f"ffconcat version 1.0\nfile {web.url}/clip.mp4\n")
    for path in (playlist(tmp_path / "local.m3u8", f"{web.url}/clip.mp4"), tmp_path / "script.mp4"):
        fails_with(asciicam(path))
        fails_with(asciicam("-", input=path.read_bytes()))
    assert not web.requests


def test_a_remote_playlist_never_opens_a_local_file(web, tmp_path):
    playlist(tmp_path / "remote.m3u8", f"file:{write_clip(tmp_path / 'private.ts', [disc()] * 5)}")
    fails_with(asciicam(f"{web.url}/remote.m3u8"))
    (tmp_path / "script.ts").write_text("ffconcat version 1.0\nfile private.ts\n")
    playlist(tmp_path / "remote.m3u8", "script.ts")
    fails_with(asciicam(f"{web.url}/remote.m3u8", cwd=tmp_path))
    assert "/private.ts" not in web.requests


def test_standard_input(tmp_path, terminal):
    path = write_clip(tmp_path / "a.mkv", [disc(100 + n) for n in range(20)])
    assert asciicam("-", input=path.read_bytes()).stdout == asciicam(path).stdout
    with subprocess.Popen(["cat", path], stdout=subprocess.PIPE) as cat:
        viewer = terminal("-", stdin=cat.stdout).until("standard input  glow  end")
        viewer.type("?")
        assert viewer.until("next network").finish() == 0


def test_the_facts_of_a_url_are_final_once_it_is_open(beeps):
    with servers.http(beeps.parent) as server, opened(f"{server.url}/{beeps.name}") as source:
        assert (source.seekable, source.live, source.still, source.has_sound) == (True, False, False, True)
        assert round(source.duration) == 4 and len(source.sound_tracks) == 1
