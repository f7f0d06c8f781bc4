"""No message and no saved file holds a URL's password, query or fragment."""

import shutil

import pytest

from asciicam.errors import AsciicamError, redact, report
from tests.support import servers
from tests.support.media import asciicam, fails_with, opened


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("http://host/v.mp4?user=a@b.example&token=SECRET", "http://host/v.mp4"),
        ("http://127.0.0.1:80/v.mp4?user=a@b.example&token=SECRET", "http://127.0.0.1:80/v.mp4"),
        ("https://host.example/v.mp4#SECRET", "https://host.example/v.mp4"),
        ("https://host.example?SECRET", "https://host.example"),
        ("s3://key:SECRET@bucket/v.mp4", "s3://bucket/v.mp4"),
        ("rtsp://me:SECRET@[::1]:554/live", "rtsp://[::1]:554/live"),
        ("HTTP://me:SE@CRET@host/a@2x.png", "HTTP://..."),
        ("http://me:SE/CRET@host/v.mp4", "http://..."),
        ("http://me:12?SECRET@host/v.mp4", "http://..."),
        ("http://me:a@SE#CRET@host/v.mp4", "http://..."),
        ("http://me:SE CRET@host/v.mp4", "http://host/v.mp4"),
        ("http://host/a b.mp4?SECRET", "http://host/a b.mp4"),
        ("http:/me:SECRET@host/v.mp4?SECRET", "http:/host/v.mp4"),
        ("me:SECRET@host.example/v.mp4?token=SECRET", "host.example/v.mp4"),
        ("https://host.example/a@2x.png", "https://host.example/a@2x.png"),
        ("what? #1 at 12:30@home.mp4", "what? #1 at 12:30@home.mp4"),
    ],
)
def test_what_is_shown_of_a_url(url, shown):
    assert redact(f"cannot use {url} today") == f"cannot use {shown} today"
    assert redact(shown) == shown


def test_errors_and_reports_are_redacted(capsys):
    message = "http://a/1?SECRET and http://me:SECRET@b/2 failed"
    report(message)
    assert capsys.readouterr().err == "asciicam: http://a/1 and http://b/2 failed\n"
    assert str(AsciicamError(message)) == "http://a/1 and http://b/2 failed"


def test_a_sources_name_is_redacted_whatever_is_in_the_query(tmp_path, clip):
    shutil.copy(clip, tmp_path / "a b.mp4")
    with servers.http(tmp_path) as server, opened(f"{server.url}/a b.mp4?token=SE CRET\nSECRET") as source:
        assert source.name == f"{server.url}/a%20b.mp4"


def test_the_command_shows_and_saves_no_token(tmp_path, clip):
    shutil.copy(clip, tmp_path / "v.mp4")
    query = "?user=a@b.example&token=SECRET#SECRET"
    with servers.http(tmp_path) as server:
        missing = asciicam(f"{server.url}/gone.mp4{query}")
        misused = asciicam("--cols", f"{server.url}/v.mp4{query}")
        for name in ("a.html", "a.cast"):
            assert asciicam(f"{server.url}/v.mp4{query}", "--frames", 1, "-o", tmp_path / name).returncode == 0
            assert "SECRET" not in (tmp_path / name).read_text()
    fails_with(missing, "/gone.mp4", "404")
    fails_with(misused, "/v.mp4", status=2)
    assert "SECRET" not in missing.stderr + misused.stderr


def test_a_url_pasted_with_a_space_is_still_a_url(tmp_path):
    with servers.http(tmp_path) as server:
        done = asciicam(f" {server.url}/a.mp4?token=SECRET x SECRET")
    assert "404" in done.stderr and "SECRET" not in done.stderr
