"""The camera, against a stand-in for OpenCV's capture and for the system's device files."""

from types import SimpleNamespace

import av.device
import cv2
import numpy as np
import pytest

from asciicam import AsciicamError
from asciicam.sources.camera import camera, discovery
from asciicam.sources.camera.camera import CameraSource
from benchmarks.stand_in_camera import StandInCamera
from tests.support.media import RED, asciicam, corners, fails_with, quadrants


@pytest.fixture
def device():
    return StandInCamera(lambda _: quadrants()[..., ::-1].copy(), period=0.005)


@pytest.fixture(autouse=True)
def system(monkeypatch, tmp_path, device):
    (node := tmp_path / "sys/video0").mkdir(parents=True)
    (node / "name").write_text("Desk \x1b[2Jcam\n")
    (node / "index").write_text("0\n")
    (tmp_path / "video0").touch()
    for name, value in {"SYSFS": node.parent, "DEVICES": tmp_path, "SYSTEM": "linux"}.items():
        monkeypatch.setattr(discovery, name, value)
    monkeypatch.setattr(discovery.os, "O_NONBLOCK", 0, raising=False)  # Windows has none
    monkeypatch.setattr(cv2, "VideoCapture", device)
    monkeypatch.setattr(camera, "RETRY_SECONDS", 0)


@pytest.mark.parametrize(("cols", "width"), [(60, 320), (100, 640), (200, 1280), (500, 1280)])
def test_it_asks_for_the_smallest_mode_that_fills_the_grid_at_full_rate(device, cols, width):
    frames = CameraSource(0, cols, print, reconnect=False).read()
    assert tuple(corners(next(frames).image)[0, 0]) == RED
    assert device.settings[cv2.CAP_PROP_FRAME_WIDTH] == width
    frames.close()
    assert device.open_now == 0


@pytest.fixture
def zoomable(monkeypatch, device):
    monkeypatch.setattr(camera, "SETTLE_SECONDS", 0)
    device.modes = [(640, 480), (1280, 720), (1920, 1080)]
    device.picture = lambda mode: quadrants(*mode)
    with CameraSource(0, 100, print, reconnect=False) as source:
        yield source
    assert device.open_now == 0


@pytest.mark.parametrize(
    ("more", "broken", "resolution"),
    [([], [], (960, 720)), ([(1280, 960)], [], (1280, 960)), ([], [(1280, 720)], (640, 480))],
    ids=["cut to its shape", "of its shape", "giving no frame"],
)
def test_a_zoom_gets_a_larger_mode_once_and_the_picture_keeps_its_size(device, zoomable, more, broken, resolution):
    device.modes += more
    device.picture = lambda mode: None if mode in broken else quadrants(*mode)
    frames = zoomable.read()
    first = next(frames)
    zoomable.want_width(1000)
    later = [next(frames) for _ in range(3)]
    assert {(frame.image.size, frame.image.resolution) for frame in later} == {((640, 480), resolution)}
    assert np.array_equal(corners(later[0].image), corners(first.image)) and later[0].time > first.time
    zoomable.want_width(300)
    assert next(frames).image.resolution == resolution and device.openings == 2 + len(broken)


def test_a_driver_that_answers_with_a_smaller_mode_is_put_back(device, zoomable):
    device.modes = [(640, 480), (800, 450)]
    frames = zoomable.read()
    next(frames)
    zoomable.want_width(1000)
    assert next(frames).image.resolution == (640, 480)


def test_the_mode_changes_only_once_the_zooming_stops_or_before_the_first_frame(device, zoomable, monkeypatch):
    monkeypatch.setattr(camera, "SETTLE_SECONDS", 60)
    device.modes = [(320, 240), (640, 480), (1280, 720)]
    with CameraSource(0, 60, print, reconnect=False) as source:
        source.want_width(600)
        frames = source.read()
        assert next(frames).image.resolution == (640, 480)
        source.want_width(900)
        image = next(frames).image
        assert (image.size, image.resolution) == ((320, 240), (640, 480))


def test_missing_busy_and_forbidden_are_told_apart(device, monkeypatch):
    with pytest.raises(AsciicamError, match=r"no camera 3.*0 \(Desk \\x1b\[2Jcam\)"):
        CameraSource(3, 100, print, reconnect=False)
    device.plugged = lambda: False
    with pytest.raises(AsciicamError, match="busy"):
        next(CameraSource(0, 100, print, reconnect=False).read())

    def forbidden(*_):
        raise PermissionError

    with monkeypatch.context() as patch, pytest.raises(AsciicamError, match="not permitted"):
        patch.setattr(discovery.os, "open", forbidden)
        CameraSource(0, 100, print, reconnect=False)


def list_on_windows(monkeypatch, *listed):
    devices = [SimpleNamespace(description=label, media_types=[kind]) for label, kind in listed]
    monkeypatch.setattr(av.device, "enumerate_input_devices", lambda _: devices)


@pytest.mark.parametrize("name", ["darwin", "win32"])
def test_other_systems(monkeypatch, name):
    monkeypatch.setattr(discovery, "SYSTEM", name)
    monkeypatch.setattr(discovery, "_ask", lambda *_: '{"SPCameraDataType": [{"_name": "Front"}]}')
    list_on_windows(monkeypatch, ("Front", "video"), ("Microphone", "audio"))
    assert discovery.names() == {0: "Front"}
    assert "busy" in discovery.diagnose(0, opened=True)
    assert ("Privacy" if name == "darwin" else "busy") in discovery.diagnose(0, opened=False)
    assert "no camera 1" in discovery.diagnose(1, opened=False)


@pytest.mark.parametrize("switch", discovery.WINDOWS_SWITCHES)
def test_on_windows_only_a_privacy_switch_forbids_a_camera(monkeypatch, switch):
    monkeypatch.setattr(discovery, "SYSTEM", "win32")
    monkeypatch.setattr(discovery, "_ask", lambda *command: "Value REG_SZ Deny" if switch in command else "")
    list_on_windows(monkeypatch, ("Front", "video"))
    assert "not permitted" in discovery.diagnose(0, opened=False)


@pytest.mark.parametrize("name", ["linux", "win32"])
def test_settings_are_made_in_the_order_that_the_system_needs(device, monkeypatch, name):
    monkeypatch.setattr(discovery, "SYSTEM", name)
    with CameraSource(0, 200, print, reconnect=False) as source:
        frames = source.read()
        next(frames)
    first, *size, last = device.settings
    assert size == [cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT]
    assert ((last, first) if name == "win32" else (first, last)) == (cv2.CAP_PROP_FOURCC, cv2.CAP_PROP_FPS)
    assert device.open_now == 0


def test_an_unplugged_camera_is_reported_and_picked_up_again(device):
    said = []

    def notify(message):
        said.append(message)
        device.plugged = lambda: True

    frames = CameraSource(0, 100, notify, reconnect=True).read()
    before, device.plugged = next(frames), lambda: False
    assert next(frames).time > before.time
    assert "unplugged" in said[0] and "back" in said[1] and device.open_now == 1


def test_a_failed_read_is_never_drawn(device):
    unfilled = False, np.zeros((64, 96, 3), np.uint8)  # as DirectShow gives it
    reads = iter([unfilled, unfilled, device.picture(None), unfilled, device.picture(None)])
    device.retrieve = lambda: read if (read := next(reads, unfilled)) is unfilled else (True, read)
    frames = CameraSource(0, 100, print, reconnect=False).read()
    assert [tuple(corners(next(frames).image)[0, 0]) for _ in range(2)] == [RED, RED]
    with pytest.raises(AsciicamError, match="unplugged"):
        next(frames)


def test_the_command_names_a_missing_camera():
    fails_with(asciicam("--webcam", 999), "no camera 999")
