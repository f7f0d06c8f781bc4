"""No picture takes the process down, or holds it."""

import io
import os
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pytest
from PIL import Image

from asciicam import AsciicamError
from asciicam.image import Window
from asciicam.isolation import Aborted, isolated
from asciicam.sources.picture import decode, vector
from tests.support.media import COMMAND, asciicam, frames_of, quadrants
from tests.support.scripted import until

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="Linux only")

SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 50">{}</svg>'
DISC = '<circle r="10" cx="50" cy="25" fill="red"/>'
FILTERED = SVG.format(
    '<filter id="f" x="-1" y="-1" width="3" height="3">{}</filter><g filter="url(#f)">' + DISC + "</g>"
)
ENDLESS = FILTERED.format(f'<feConvolveMatrix order="300" kernelMatrix="{"1 " * 300**2}"/>' * 20)


@pytest.fixture
def endless(tmp_path):
    (tmp_path / "endless.svg").write_text(ENDLESS)
    return tmp_path / "endless.svg"


def test_work_returns_raises_crashes_or_overruns():
    assert isolated(partial(os.write, 1, b"noise"), 60) == 5
    with pytest.raises(ValueError, match="invalid literal"):
        isolated(partial(int, "x"), 60)
    with pytest.raises(Aborted, match="too much"):
        isolated(os.abort, 60)
    with pytest.raises(Aborted, match=r"limit of 0\.1 seconds"):
        isolated(partial(time.sleep, 60), 0.1)


@linux_only
def test_its_memory_is_limited():
    with pytest.raises(MemoryError):
        isolated(partial(bytearray, 300_000_000), 60, max_bytes=200_000_000)


@pytest.mark.parametrize("depth", [400, 100_000])
def test_nested_groups_do_not_end_a_batch(tmp_path, depth):
    (tmp_path / "deep.svg").write_text(SVG.format("<g>" * depth + DISC + "</g>" * depth))
    (tmp_path / "plain.svg").write_text(SVG.format(DISC))
    done = asciicam("deep.svg", "plain.svg", "-o", "{name}.txt", cwd=tmp_path)
    assert (tmp_path / "plain.txt").read_text().strip()
    refused = not (tmp_path / "deep.txt").exists()  # that depends on the size of the stack
    assert done.returncode == done.stderr.count("\n") == done.stderr.count("deep.svg is an SVG that cannot") == refused


def test_a_spread_shadow_is_drawn_whole_and_zoomed(tmp_path):
    (tmp_path / "icon.svg").write_text(FILTERED.format('<feMorphology operator="dilate" radius="8"/>'))
    image = frames_of(tmp_path / "icon.svg")[0].image
    assert image.size == pytest.approx((2000, 1000), abs=8)
    assert image.planes((100, 50), None).alpha[25, (30, 35, 65, 70)].tolist() == [0, 255, 255, 0]
    assert image.planes((400, 200), None, Window(0.6, 0.45, 0.65, 0.5)).luma.min() > 70


def test_an_svg_that_takes_too_long_is_refused(endless, monkeypatch):
    monkeypatch.setattr(vector, "MAX_SECONDS", 0.2)
    with pytest.raises(AsciicamError, match=r"endless.svg is an SVG .* limit of 0.2 seconds"):
        frames_of(endless)


def test_a_jpeg_of_countless_scans_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(decode, "MAX_SECONDS", 0.2)
    file = io.BytesIO()
    Image.new("L", (4000, 4000)).save(file, "JPEG", progressive=True)
    body, end = file.getvalue()[:-2], file.getvalue()[-2:]
    (tmp_path / "a.jpg").write_bytes(body + body[body.rindex(b"\xff\xda") :] * 20_000 + end)
    with pytest.raises(AsciicamError, match=r"a.jpg cannot be decoded .* limit of 0.2 seconds"):
        frames_of(tmp_path / "a.jpg")


@pytest.mark.parametrize("kind", ["TIFF", "WEBP"])
def test_a_large_picture_is_the_same_from_another_process_and_free_of_pillows_limit(tmp_path, monkeypatch, kind):
    Image.fromarray(quadrants()).save(tmp_path / "a", kind, lossless=True)
    monkeypatch.setattr(decode, "QUICK_PIXELS", 100)
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 100)
    assert (frames_of(tmp_path / "a")[0].image.pixels == quadrants()).all()


def decoders_of(parent):
    found = []
    for children in Path(f"/proc/{parent}/task").glob("*/children"):
        found += children.read_text().split()
    return [pid for pid in found if "resvg_py" in Path(f"/proc/{pid}/maps").read_text()]


def is_running(pid):
    try:
        return bool(Path(f"/proc/{pid}/maps").read_text())
    except OSError:
        return False


@linux_only
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("mode", [["--print"], ["-o", "{name}.txt"]], ids=str)
def test_a_signal_ends_the_command_and_its_decoder(endless, number, mode):
    with subprocess.Popen([*COMMAND, endless, *mode], cwd=endless.parent, stderr=subprocess.PIPE) as command:
        until(lambda: decoders_of(command.pid))
        [decoder] = decoders_of(command.pid)
        command.send_signal(number)
        assert (command.communicate()[1], command.returncode) == (b"", 128 + number)
    until(lambda: not is_running(decoder))


@linux_only
def test_q_leaves_the_viewer_meanwhile(endless, terminal):
    viewer = terminal(endless).until("q quit")
    assert viewer.finish() == 0 and viewer.restored
