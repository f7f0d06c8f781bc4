"""HTTP and HLS as servers really speak them."""

import gzip
import hashlib
import re
import shutil
import ssl

import numpy as np
import pytest
import trustme
from Cryptodome.Cipher import AES
from Cryptodome.Util.Padding import pad

from asciicam import AsciicamError
from asciicam.sources.io import http, retries, urls
from asciicam.sources.source import Sound
from tests.support import servers
from tests.support.media import frames_of, number_of, numbered, opened, piped, quadrants, write_clip

ALL = list(range(50))


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setattr(retries, "DELAYS", (0, 0, 0))
    monkeypatch.setattr(retries, "FIRST_DELAYS", (0, 0))
    with servers.http(tmp_path) as server:
        yield server


@pytest.fixture
def video(tmp_path):
    """An MP4 with its index last."""
    return write_clip(tmp_path / "a.mp4", [numbered(n) for n in ALL]).read_bytes()


def numbers(name, start=0, notify=pytest.fail):
    return [number_of(frame) for frame in frames_of(name, start, notify)]


@pytest.mark.parametrize("fault", [{"sent": 500}, {"promised": 500}, {"promised": 500, "sent": 300}], ids=str)
def test_a_dropped_connection_or_a_short_reply_is_resumed(server, video, fault):
    server.special["/v"] = lambda handler: handler.reply_with_range(video, **fault)
    assert numbers(f"{server.url}/v") == ALL
    assert numbers(f"{server.url}/v", 1.01) == ALL[25:]


def test_a_connection_that_died_silently_during_a_pause_is_resumed(server, monkeypatch):
    def answer(handler):
        handler.reply_with_range(b"0123456789", sent=5)
        server.ended.wait(60)

    server.special["/v"] = answer
    monkeypatch.setattr(urls, "STALL_SECONDS", 1)
    download = http.WebRoute(f"{server.url}/v").open()
    assert download.span(0, 5) == b"01234"
    assert download.span(5, 5) == b"56789"


def test_a_request_that_is_hung_up_on_is_made_again(server, video):
    server.special["/v"] = lambda handler: len(server.requests) > 1 and handler.reply_with_range(video)
    assert numbers(f"{server.url}/v") == ALL


def test_a_chunked_reply(server, video):
    def answer(handler):
        handler.protocol_version = "HTTP/1.1"
        parts = [video[:7], video[7:999], video[999:], b""]
        handler.reply(200, b"".join(b"%x\r\n%s\r\n" % (len(part), part) for part in parts), Transfer_Encoding="chunked")

    server.special["/v"] = answer
    assert numbers(f"{server.url}/v") == ALL


def test_what_cannot_be_resumed_is_an_error(server, video):
    server.special["/no-ranges"] = lambda handler: handler.reply(200, video[:999], Content_Length=len(video))
    server.special["/dead"] = lambda handler: handler.reply_with_range(video, sent=0)
    server.special["/changing"] = lambda handler: handler.reply_with_range(video, sent=500, ETag=len(server.requests))
    server.special["/loop"] = lambda handler: handler.reply(302, Location="/loop")
    server.special["/local"] = lambda handler: handler.reply(302, Location="file:///a.mp4")
    for path, words in zip(
        server.special, ["closed early", "closed early", "changed", "redirects", "not on the web"], strict=True
    ):
        with pytest.raises(AsciicamError, match=words):
            frames_of(server.url + path)


def test_an_mp4_with_its_index_last_plays_where_nothing_can_be_sought(server, tmp_path):
    noise = np.random.default_rng(0).integers(256, size=(10, 120, 160, 3), dtype=np.uint8)
    data = write_clip(tmp_path / "noise.mp4", list(noise)).read_bytes()
    server.special["/unsized"] = lambda handler: handler.reply(200, data)
    server.special["/zipped"] = lambda handler: handler.reply(200, gzip.compress(data), Content_Encoding="gzip")
    with piped(data) as pipe:
        assert [len(frames_of(name)) for name in (pipe, f"{server.url}/unsized", f"{server.url}/zipped")] == [10] * 3


def test_a_camera_that_wants_a_digest_gets_one(server, video):
    def md5(text):
        return hashlib.md5(text.encode()).hexdigest()

    def answer(handler):
        if md5(f"{md5('me:camera:a/b')}:once:{md5('GET:/v')}") in handler.headers.get("Authorization", ""):
            return handler.reply_with_range(video)
        return handler.reply(401, WWW_Authenticate='Digest realm="camera", nonce="once"')

    server.special["/v"] = answer
    assert numbers(server.url.replace("://", "://me:a%2Fb@") + "/v") == ALL


def test_a_password_goes_only_to_its_own_host_and_a_cookie_comes_back(server, tmp_path, video):
    seen = []

    def gate(handler):
        if not handler.headers["Authorization"]:
            return handler.reply(401, WWW_Authenticate="Basic")
        if not handler.headers["Cookie"]:
            return handler.reply(302, Location="/gate", Set_Cookie="let=in")
        return handler.reply(302, Location=f"{other.url}/v")

    with servers.http(tmp_path) as other:
        server.special["/gate"] = gate
        other.special["/v"] = lambda handler: (seen.append(handler.headers["Authorization"]), handler.reply(200, video))
        assert numbers(server.url.replace("://", "://me:hunter2@") + "/gate") == ALL
    assert set(seen) == {None}


def test_an_untrusted_rtsps_certificate_is_named(tmp_path):
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    trustme.CA().issue_cert("127.0.0.1").configure_cert(tls)
    with servers.http(tmp_path, tls) as server, pytest.raises(AsciicamError, match="untrusted TLS certificate"):
        frames_of(server.url.replace("https", "rtsps") + "/camera")


def test_a_live_stream_says_that_it_cannot_start_elsewhere():
    said = []
    with servers.rtsp(numbered) as server, opened(f"{server.url}/camera", said.append) as source:
        assert next(source.read(start=90)).time < 90
    assert "is live" in said[0]


def hls(folder, pictures=None, sound=None, **options):
    """Five segments of ten frames."""
    folder.mkdir(exist_ok=True)
    options = {"hls_time": "0.4", "hls_list_size": "0", **options}
    return write_clip(folder / "list.m3u8", pictures or [numbered(n) for n in ALL], sound=sound, options=options)


def master(folder):
    hls(folder / "small", [quadrants(32, 24)] * 50)
    hls(folder / "large")
    (folder / "master.m3u8").write_text(
        "#EXTM3U\n"
        '#EXT-X-STREAM-INF:BANDWIDTH=1000,CODECS="avc1.64000a",RESOLUTION=32x24\nsmall/list.m3u8\n'
        "#EXT-X-STREAM-INF:BANDWIDTH=2000,RESOLUTION=64x48\nlarge/list.m3u8\n"
    )


def test_only_the_variant_shown_is_downloaded(server, tmp_path):
    master(tmp_path)
    assert numbers(f"{server.url}/master.m3u8") == numbers(tmp_path / "master.m3u8") == ALL
    assert not any("small" in path for path in server.requests)


def test_a_variant_of_sound_alone_is_passed_over_whatever_its_bandwidth(server, tmp_path):
    hls(tmp_path / "picture")
    (tmp_path / "master.m3u8").write_text(
        "#EXTM3U\n"
        '#EXT-X-STREAM-INF:BANDWIDTH=2000,CODECS="mp4a.40.2"\nsound/list.m3u8\n'
        '#EXT-X-STREAM-INF:BANDWIDTH=1000,CODECS="mp4a.40.2, avc1.64000a"\npicture/list.m3u8\n'
    )
    assert numbers(f"{server.url}/master.m3u8") == ALL
    assert not any("sound" in path for path in server.requests)


def test_a_missing_variant_gives_way_to_the_next(server, tmp_path):
    master(tmp_path)
    shutil.rmtree(tmp_path / "large")
    assert frames_of(f"{server.url}/master.m3u8")[0].image.size == (32, 24)


def test_a_variant_takes_its_sound_from_its_own_group(server, tmp_path):
    hls(tmp_path / "video")
    hls(tmp_path / "sound", [quadrants(32, 24)] * 50, sound=np.zeros(96000, np.int16))
    (tmp_path / "master.m3u8").write_text(
        "#EXTM3U\n"
        '#EXT-X-MEDIA:TYPE=AUDIO,GROUP-ID="b",NAME="b",DEFAULT=YES,URI="other/list.m3u8"\n'
        '#EXT-X-MEDIA:TYPE=AUDIO,GROUP-ID="a",NAME="dub",URI="other/list.m3u8"\n'
        '#EXT-X-MEDIA:TYPE=AUDIO,GROUP-ID="a",NAME="own",DEFAULT=YES,URI="sound/list.m3u8"\n'
        '#EXT-X-STREAM-INF:BANDWIDTH=1,AUDIO="a"\nvideo/list.m3u8\n'
    )
    with opened(f"{server.url}/master.m3u8", pytest.fail) as source:
        assert max(item.end for item in source.read(sound=True) if isinstance(item, Sound)) > 1.9
    assert not any("other" in path for path in server.requests)


def test_segments_are_relative_to_where_a_redirected_playlist_is(server, tmp_path):
    master(tmp_path)
    (tmp_path / "large").rename(tmp_path / "moved")
    server.special["/large/list.m3u8"] = lambda handler: handler.reply(302, Location="/moved/list.m3u8")
    server.special["/old/start"] = lambda handler: handler.reply(301, Location="../master.m3u8")
    assert numbers(f"{server.url}/old/start") == ALL


@pytest.mark.parametrize("headers", [{"Content_Encoding": "gzip"}, {}], ids=str)
def test_gzipped_playlists(server, tmp_path, headers):
    master(tmp_path)
    for name in ("master.m3u8", "large/list.m3u8"):
        data = gzip.compress((tmp_path / name).read_bytes())
        server.special[f"/{name}"] = lambda handler, data=data: handler.reply(
            200, data, Content_Length=len(data), **headers
        )
    assert numbers(f"{server.url}/master.m3u8") == ALL


@pytest.mark.parametrize("options", [{"hls_segment_type": "fmp4"}, {"hls_flags": "single_file"}], ids=str)
def test_fragments_and_byte_ranges(server, tmp_path, monkeypatch, options):
    monkeypatch.chdir(tmp_path)  # where FFmpeg puts init.mp4 on Windows
    path = hls(tmp_path, **options)
    for name in (path, f"{server.url}/list.m3u8"):
        assert numbers(name) == ALL
        assert numbers(name, 1.01) == ALL[25:]


def test_segments_may_have_any_name(server, tmp_path):
    path = hls(tmp_path)
    for segment in tmp_path.glob("*.ts"):
        segment.rename(tmp_path / f"é {segment.stem}")
    path.write_bytes(b"\xef\xbb\xbf" + re.sub(r"(list\d).ts\n", "é \\1\r\n", path.read_text()).encode())
    assert numbers(path) == numbers(f"{server.url}/list.m3u8") == ALL


@pytest.mark.parametrize("iv", [None, bytes(range(16))])
def test_aes_128(server, tmp_path, iv):
    path = hls(tmp_path)
    key = b"sixteen byte key"
    (tmp_path / "secret.key").write_bytes(key)
    for number in range(5):
        segment = tmp_path / f"list{number}.ts"
        segment.write_bytes(
            AES.new(key, AES.MODE_CBC, iv or number.to_bytes(16)).encrypt(pad(segment.read_bytes(), 16))
        )
    tag = '#EXT-X-KEY:METHOD=AES-128,URI="secret.key"' + (f",IV=0x{iv.hex()}" if iv else "")
    path.write_text(path.read_text().replace("#EXTINF", f"{tag}\n#EXTINF", 1))
    assert numbers(path) == numbers(f"{server.url}/list.m3u8") == ALL
    assert numbers(f"{server.url}/list.m3u8", 1.01) == ALL[25:]
    (tmp_path / "secret.key").write_bytes(bytes(16))
    with pytest.raises(AsciicamError, match="does not decrypt"):
        frames_of(f"{server.url}/list.m3u8")
    (tmp_path / "secret.key").unlink()
    with pytest.raises(AsciicamError, match=r"secret\.key.*404"):
        frames_of(f"{server.url}/list.m3u8")
    path.write_text(path.read_text().replace("AES-128", 'SAMPLE-AES,KEYFORMAT="com.apple.streamingkeydelivery"'))
    with pytest.raises(AsciicamError, match="DRM"):
        frames_of(path)


@pytest.mark.parametrize("missing", [0, 2, 4])
def test_a_skipped_segment_is_named(server, tmp_path, missing):
    path = hls(tmp_path)
    (tmp_path / f"list{missing}.ts").unlink()
    for name in (path, f"{server.url}/list.m3u8"):
        said = []
        assert numbers(name, notify=said.append) == [n for n in ALL if n // 10 != missing]
        assert "skipped a segment" in said[0] and f"list{missing}.ts" in said[0]


def test_a_playlist_with_discontinuities_is_sought_without_downloading_what_comes_before(server, tmp_path):
    lines = ["#EXTM3U", "#EXT-X-TARGETDURATION:1"]
    for number in range(16):
        write_clip(tmp_path / f"{number}.ts", [numbered(10 * number + n) for n in range(10)])
        lines += ["#EXT-X-DISCONTINUITY", "#EXTINF:0.4,", f"{number}.ts"]
    (tmp_path / "list.m3u8").write_text("\n".join([*lines, "#EXT-X-ENDLIST"]))
    url = f"{server.url}/list.m3u8"
    assert [frame.time for frame in frames_of(url)] == pytest.approx(np.arange(160) / 25, abs=0.01)
    with opened(url, pytest.fail) as source:
        next(source.read())
        server.requests.clear()
        assert number_of(next(source.read(5.81))) == 145 % 55
    assert "/10.ts" not in server.requests
    assert numbers(url, 99) == [159 % 55]


def test_a_live_playlist_is_reloaded(server, tmp_path):
    lines = hls(tmp_path).read_text().splitlines()
    first = lines.index("list0.ts")

    def growing(handler):
        count = server.requests.count("/live.m3u8")
        handler.reply(200, "\n".join(lines[: first + 3] if count == 1 else lines).encode())

    server.special["/live.m3u8"] = growing
    assert numbers(f"{server.url}/live.m3u8") == ALL
