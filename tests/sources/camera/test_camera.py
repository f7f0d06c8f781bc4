"""The camera, against a stand-in for OpenCV's capture and for the system's device files."""

import math
import time

import cv2
import numpy as np
import pytest

from asciicam import AsciicamError
from asciicam.sources.camera import camera, discovery
from asciicam.sources.camera.camera import Camera
from tests.support.media import RED, asciicam, corners, fails_with, quadrants


class Capture:
    """Gives 30 frames a second up to 720p, and 5 above."""

    working, open_now = True, 0

    def __init__(self, *_):
        self.settings = Capture.last = {}
        Capture.open_now += 1

    def set(self, name, value):
        self.settings[name] = value

    def get(self, _):
        return 30 if self.settings[cv2.CAP_PROP_FRAME_WIDTH] <= 1280 else 5

    def grab(self):
        time.sleep(0.005)
        return Capture.working

    def retrieve(self):
        return True, quadrants()[..., ::-1].copy()

    def isOpened(self):
        return True

    def release(self):
        Capture.open_now -= 1


@pytest.fixture(autouse=True)
def system(monkeypatch, tmp_path):
    (node := tmp_path / "sys/video0").mkdir(parents=True)
    (node / "name").write_text("Desk \x1b[2Jcam\n")
    (node / "index").write_text("0\n")
    (tmp_path / "video0").touch()
    for name, value in {"SYSFS": node.parent, "DEVICES": tmp_path, "SYSTEM": "linux"}.items():
        monkeypatch.setattr(discovery, name, value)
    monkeypatch.setattr(discovery.os, "O_NONBLOCK", 0, raising=False)  # Windows has none
    monkeypatch.setattr(cv2, "VideoCapture", Capture)
    monkeypatch.setattr(camera, "RETRY_SECONDS", 0)
    Capture.working, Capture.open_now = True, 0


@pytest.mark.parametrize(("cols", "width"), [(60, 320), (100, 640), (200, 1280), (500, 1280)])
def test_it_asks_for_the_smallest_mode_that_fills_the_grid_at_full_rate(cols, width):
    frames = Camera(0, cols, print, reconnect=False).read()
    assert tuple(corners(next(frames).image)[0, 0]) == RED
    assert Capture.last[cv2.CAP_PROP_FRAME_WIDTH] == width
    frames.close()
    assert Capture.open_now == 0


class Zoomable(Capture):
    """Has only its `modes`, and gives the nearest to what is asked. Some of them give no frame."""

    modes, broken, openings = (), (), 0

    def __init__(self, *_):
        super().__init__()
        Zoomable.openings += 1

    @property
    def mode(self):
        asked = self.settings[cv2.CAP_PROP_FRAME_WIDTH], self.settings[cv2.CAP_PROP_FRAME_HEIGHT]
        return min(self.modes, key=lambda mode: math.dist(mode, asked))

    def get(self, name):
        return self.mode[1] if name == cv2.CAP_PROP_FRAME_HEIGHT else super().get(name)

    def retrieve(self):
        return True, None if self.mode in self.broken else quadrants(*self.mode)


@pytest.fixture
def zoomable(monkeypatch):
    monkeypatch.setattr(cv2, "VideoCapture", Zoomable)
    monkeypatch.setattr(camera, "SETTLE_SECONDS", 0)
    Zoomable.modes, Zoomable.broken, Zoomable.openings = [(640, 480), (1280, 720), (1920, 1080)], [], 0
    with Camera(0, 100, print, reconnect=False) as source:
        yield source
    assert Capture.open_now == 0


@pytest.mark.parametrize(
    ("more", "broken", "resolution"),
    [([], [], (960, 720)), ([(1280, 960)], [], (1280, 960)), ([], [(1280, 720)], (640, 480))],
    ids=["cut to its shape", "of its shape", "giving no frame"],
)
def test_a_zoom_gets_a_larger_mode_once_and_the_picture_keeps_its_size(zoomable, more, broken, resolution):
    Zoomable.modes += more
    Zoomable.broken = broken
    frames = zoomable.read()
    first = next(frames)
    zoomable.want_width(1000)
    later = [next(frames) for _ in range(3)]
    assert {(frame.image.size, frame.image.resolution) for frame in later} == {((640, 480), resolution)}
    assert np.array_equal(corners(later[0].image), corners(first.image)) and later[0].time > first.time
    zoomable.want_width(300)
    assert next(frames).image.resolution == resolution and Zoomable.openings == 2 + len(broken)


def test_a_driver_that_answers_with_a_smaller_mode_is_put_back(zoomable):
    Zoomable.modes = [(640, 480), (800, 450)]
    frames = zoomable.read()
    next(frames)
    zoomable.want_width(1000)
    assert next(frames).image.resolution == (640, 480)


def test_the_mode_changes_only_once_the_zooming_stops_or_before_the_first_frame(zoomable, monkeypatch):
    monkeypatch.setattr(camera, "SETTLE_SECONDS", 60)
    Zoomable.modes = [(320, 240), (640, 480), (1280, 720)]
    with Camera(0, 60, print, reconnect=False) as source:
        source.want_width(600)
        frames = source.read()
        assert next(frames).image.resolution == (640, 480)
        source.want_width(900)
        image = next(frames).image
        assert (image.size, image.resolution) == ((320, 240), (640, 480))


def test_missing_busy_and_forbidden_are_told_apart(monkeypatch):
    with pytest.raises(AsciicamError, match=r"no camera 3.*0 \(Desk \\x1b\[2Jcam\)"):
        Camera(3, 100, print, reconnect=False)
    Capture.working = False
    with pytest.raises(AsciicamError, match="busy"):
        next(Camera(0, 100, print, reconnect=False).read())

    def forbidden(*_):
        raise PermissionError

    with monkeypatch.context() as patch, pytest.raises(AsciicamError, match="not permitted"):
        patch.setattr(discovery.os, "open", forbidden)
        Camera(0, 100, print, reconnect=False)


@pytest.mark.parametrize(
    ("name", "listing"), [("darwin", '{"SPCameraDataType": [{"_name": "Front"}]}'), ("win32", "Front\n")]
)
def test_other_systems(monkeypatch, name, listing):
    monkeypatch.setattr(discovery, "SYSTEM", name)
    monkeypatch.setattr(discovery, "_ask", lambda *_: listing)
    assert discovery.names() == {0: "Front"}
    assert "busy" in discovery.diagnose(0, opened=True)
    assert ("Privacy" if name == "darwin" else "busy") in discovery.diagnose(0, opened=False)
    assert "no camera 1" in discovery.diagnose(1, opened=False)


def test_windows_does_not_vouch_for_the_order_of_several_cameras(monkeypatch):
    monkeypatch.setattr(discovery, "SYSTEM", "win32")
    monkeypatch.setattr(discovery, "_ask", lambda *_: "Front\nBack")
    assert discovery.names() == {0: "Front, or another of these", 1: "Back, or another of these"}


@pytest.mark.parametrize("switch", discovery.WINDOWS_SWITCHES)
def test_on_windows_only_a_privacy_switch_forbids_a_camera(monkeypatch, switch):
    monkeypatch.setattr(discovery, "SYSTEM", "win32")
    monkeypatch.setattr(discovery, "_ask", lambda *command: "Value REG_SZ Deny" if switch in command else "Front")
    assert "not permitted" in discovery.diagnose(0, opened=False)


@pytest.mark.parametrize("name", ["linux", "win32"])
def test_settings_are_made_in_the_order_that_the_system_needs(monkeypatch, name):
    monkeypatch.setattr(discovery, "SYSTEM", name)
    with Camera(0, 200, print, reconnect=False) as source:
        frames = source.read()
        next(frames)
    first, *size, last = Capture.last
    assert size == [cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT]
    assert ((last, first) if name == "win32" else (first, last)) == (cv2.CAP_PROP_FOURCC, cv2.CAP_PROP_FPS)
    assert Capture.open_now == 0


def test_an_unplugged_camera_is_reported_and_picked_up_again():
    said = []

    def notify(message):
        said.append(message)
        Capture.working = True

    frames = Camera(0, 100, notify, reconnect=True).read()
    before, Capture.working = next(frames), False
    assert next(frames).time > before.time
    assert "unplugged" in said[0] and "back" in said[1] and Capture.open_now == 1


def test_the_command_names_a_missing_camera():
    fails_with(asciicam("--webcam", 999), "no camera 999")
