"""The virtual camera, against stand-ins for its driver and for the real camera."""

import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from types import SimpleNamespace

import av.device
import cv2
import numpy as np
import pytest
import pyvirtualcam
from hypothesis import given
from hypothesis import strategies as st

from asciicam import AsciicamError, Renderer
from asciicam.image import ArrayImage
from asciicam.outputs.raster import raster
from asciicam.outputs.virtual_camera import loopback, virtual_camera
from asciicam.outputs.virtual_camera.virtual_camera import VirtualCamera, choose_input
from asciicam.playback.sinks.broadcast import for_call
from asciicam.playback.task import Task
from asciicam.render.text.frame import TextFrame
from asciicam.sources.camera import discovery
from asciicam.sources.source import Frame
from tests import ROOT
from tests.support import person, stand_in_call
from tests.support.media import BLUE, RED, fails_with, write_clip
from tests.support.scripted import until
from tests.support.systems import posix_only

pytestmark = posix_only("the stand-in for v4l2loopback locks files")

SIZE = (320, 180)
PATIENCE = 30


def scene():
    """Red on the left and blue on the right, with a stroke that rises across both."""
    picture = cv2.resize(np.uint8([[RED, BLUE]]), (640, 480), interpolation=cv2.INTER_NEAREST)
    return cv2.line(picture, (200, 480), (440, 0), (255, 255, 255), 4, cv2.LINE_AA)


class System:
    """The virtual camera is number 0, and a real one is number 1."""

    def __init__(self, folder):
        self.folder = folder
        self.command = [sys.executable, "-m", stand_in_call.__name__, str(folder), "--virtual-camera"]
        self.add(0, "Dummy", virtual=True)
        self.add(1, "Desk")
        cv2.imwrite(str(folder / "scene.png"), scene()[..., ::-1])

    def __truediv__(self, name):
        return self.folder / name

    def add(self, number, name, virtual=False):
        (node := self / f"sys/video{number}").mkdir(parents=True)
        for attribute, value in (
            {"name": name, "index": "0"} | ({"max_openers": "10", "format": ""} if virtual else {})
        ).items():
            (node / attribute).write_text(value)
        (self / f"video{number}").write_text(str(loopback.CAP_VIDEO_OUTPUT))

    def run(self, *arguments):
        return subprocess.run([*self.command, *map(str, arguments)], capture_output=True, text=True, timeout=120)

    def sent(self):
        return [np.load(path) for path in sorted(self.folder.glob("sent-*"))]

    def count(self):
        return (self / "count").stat().st_size if (self / "count").exists() else 0


@pytest.fixture
def system(tmp_path, monkeypatch):
    (folder := tmp_path / "system").mkdir()
    stand_in_call.install(folder, monkeypatch.setattr)
    monkeypatch.setenv("PYTHONPATH", str(ROOT), prepend=os.pathsep)
    return System(folder)


def rgb(frame):
    """As readers take it: BT.601 at limited range."""
    return cv2.cvtColor(frame, cv2.COLOR_YUV2RGB_I420).astype(int)


def is_blank(frame):
    return not rgb(frame).any()


def is_red_on_the_left(frame):
    left, right = (half.mean(axis=(0, 1)) for half in np.hsplit(rgb(frame), 2))
    return left[0] > 2 * left[2] and right[2] > 2 * right[0]


def test_with_no_terminal_it_sends_the_real_camera_unmirrored_until_a_signal(system):
    command = [*system.command, "--webcam", "--style", "painted"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as call:
        try:
            until(lambda: len(system.sent()) > 1)
            (system / "unplugged").touch()
            count = system.count()
            until(lambda: system.count() > count + 10)
        finally:
            call.terminate()
        output, said = call.communicate()
    first, *drawings, last = system.sent()
    assert (call.returncode, output) == (128 + signal.SIGTERM, "")
    assert f"pick the camera Dummy ({system / 'video0'})" in said and "unplugged" in said
    assert (system / "opened").read_text() == "1" and (system / "closed").exists()
    assert is_blank(first) and is_blank(last)
    assert all(rgb(frame).shape == (720, 1280, 3) and is_red_on_the_left(frame) for frame in drawings)
    assert rgb(drawings[0])[:, :10].any() and rgb(drawings[0])[:, -10:].any()  # a 4:3 camera covers the frame


def test_what_is_sent_is_exactly_the_drawing_of_the_unmirrored_picture(system):
    assert system.run("--webcam", "--frames", 1, "--height", 360, "--cols", 64).returncode == 0
    drawing = Renderer(cols=64, style="glow", max_rows=18, fill=True).render(scene())
    assert drawing.text.count("/") > 3 * drawing.text.count("\\")
    assert np.array_equal(system.sent()[1], raster.yuv420p(drawing, (640, 360), matrix=raster.BT601))


def test_files_are_sent_in_turn_and_whole_past_a_bad_one(system, tmp_path):
    clips = [
        write_clip(tmp_path / f"{n}.mp4", [np.full((48, 64, 3), ink, np.uint8)] * 3)
        for n, ink in enumerate([RED, BLUE])
    ]
    done = system.run(clips[0], tmp_path / "missing.mp4", clips[1], "--style", "painted", "--height", 180)
    assert done.returncode == 1 and done.stderr.count("missing.mp4") == 1
    _, first, *_, last, _ = map(rgb, system.sent())
    assert (first.mean(axis=(0, 1)).argmax(), last.mean(axis=(0, 1)).argmax()) == (0, 2)
    assert not first[:, :32].any()


def test_the_call_follows_the_viewer_and_outlasts_a_pause_and_a_stuck_driver(system, terminal):
    viewer = terminal("--webcam", "--style", "painted", "--height", 360, command=system.command, size=(50, 40))
    viewer.until(lambda: len(system.sent()) > 1)
    assert is_red_on_the_left(system.sent()[-1])
    viewer.type(" c")
    viewer.until(lambda: np.ptp(rgb(system.sent()[-1]), axis=2).max() < 3)  # grey
    kept, count = len(system.sent()), system.count()
    viewer.type("?")
    viewer.until(lambda: system.count() > count + 15)
    assert len(system.sent()) == kept
    assert {frame.shape for frame in system.sent()} == {(540, 640)}
    (system / "stuck").touch()
    shown = viewer.text
    viewer.type("?")
    viewer.until(lambda: viewer.text != shown)
    assert viewer.finish() == 0 and viewer.restored


def test_the_font_applies_and_a_bad_one_is_refused_first(system):
    fails_with(system.run("--webcam", "--font", system / "scene.png"), "scene.png")
    assert not system.sent()
    font = ROOT / "trainer/data/monospace/cousine.woff"
    frame = TextFrame(np.uint8([[ord("g")]]))
    with closing(VirtualCamera(SIZE, 30, font)) as camera:
        camera.send(frame)
    assert np.array_equal(system.sent()[1], raster.yuv420p(frame, SIZE, font, raster.BT601))
    assert not np.array_equal(system.sent()[1], raster.yuv420p(frame, SIZE, matrix=raster.BT601))


def test_a_driver_that_fails_is_named_and_ends_a_call_with_no_terminal(system):
    with subprocess.Popen([*system.command, "--demo", "--height", "180"], stderr=subprocess.PIPE, text=True) as call:
        try:
            until(system.count)
            (system / "broken").touch()
            _, said = call.communicate(timeout=PATIENCE)
        finally:
            call.kill()
    assert call.returncode == 1 and (system / "closed").exists()
    assert said.splitlines()[1:] == ["asciicam: the virtual camera has stopped: Stream does not exist; start again"]


@pytest.mark.parametrize("complaint", ["error writing frame: No such device", "Pixel buffer size mismatch"])
def test_a_failed_write_that_the_driver_only_prints_is_reported(system, complaint):
    (system / "complaint").write_text(complaint)
    done = system.run("--demo", "--height", 180)
    assert done.returncode == 1
    assert done.stderr.splitlines()[1:] == [f"asciicam: the virtual camera has stopped: {complaint}; start again"]


def test_a_passing_failure_and_other_libraries_messages_do_not_end_a_call(system, capfd):
    with closing(VirtualCamera(SIZE, 30)) as camera:
        for printed in ["error writing frame: Interrupted system call", *["Corrupt JPEG data"] * 4] * 3:
            (system / "complaint").write_text(printed)
            camera.send(TextFrame(np.uint8([[ord("g")]])))
    os.write(2, b"afterwards")
    assert system.count() == 17 and capfd.readouterr().err == "afterwards"


@given(st.integers(16, 8192))
def test_any_height_has_a_width_that_macos_does_not_pad(height):
    width, even_height = virtual_camera.frame_size(height)
    assert width % 64 == 0 and 0 <= even_height * 16 / 9 - width < 64
    assert even_height == max(36, height + height % 2)


def test_a_source_that_fails_leaves_only_a_blank(system):
    done = system.run(system / "missing.mp4", "--height", 180)
    assert done.returncode == 1 and "missing.mp4" in done.stderr
    assert all(map(is_blank, system.sent()))


def test_its_own_output_and_a_missing_driver_are_refused_before_any_camera_opens(system):
    fails_with(system.run("--webcam", 0), "camera 0 is the virtual camera itself")
    shutil.rmtree(system / "sys/video0")
    fails_with(system.run("--webcam"), "no virtual camera", "modprobe v4l2loopback")
    assert not (system / "opened").exists() and not system.sent()


def test_colours_come_back_as_readers_decode_them(system):
    colours = np.uint8([[[255, 0, 0], [0, 255, 0], [40, 90, 250], [255, 255, 255]]])
    frame = TextFrame(np.full((1, 4), 32, np.uint8), backgrounds=np.dstack([colours, np.full((1, 4), 255, np.uint8)]))
    with closing(VirtualCamera(SIZE, 30)) as camera:
        camera.send(frame)
    assert abs(rgb(system.sent()[1])[90, 40::80] - colours[0]).max() <= 3


@pytest.mark.parametrize(
    ("release", "advice"),
    [
        ({"ID": "ubuntu", "ID_LIKE": "debian"}, "apt install v4l2loopback-dkms"),
        ({"ID": "arch"}, "pacman -S v4l2loopback-dkms"),
        ({"ID": "nixos"}, "install the kernel module v4l2loopback"),
    ],
)
def test_the_advice_is_for_this_distribution(system, monkeypatch, release, advice):
    shutil.rmtree(system / "sys")
    monkeypatch.setattr(loopback.platform, "freedesktop_os_release", lambda: release)
    with pytest.raises(AsciicamError, match=advice):
        VirtualCamera(SIZE, 30)


def test_a_missing_extra_says_what_to_install(system, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyvirtualcam", None)
    with pytest.raises(AsciicamError, match="pip install pyvirtualcam"):
        VirtualCamera(SIZE, 30)


def test_busy_and_forbidden_devices_are_named(system, monkeypatch):
    with closing(VirtualCamera(SIZE, 30)), pytest.raises(AsciicamError, match="video0 is busy; close the other"):
        VirtualCamera(SIZE, 30)
    (system / "sys/video0/format").write_text("YU12:320x180@30\n")
    VirtualCamera(SIZE, 30).close()  # a call that has stayed open since the last run
    with pytest.raises(AsciicamError, match=r"busy.*YU12:320x180"):
        VirtualCamera((640, 360), 30)
    (system / "video0").write_text("1")  # it now only gives frames
    with pytest.raises(AsciicamError, match="busy; close the other"):
        VirtualCamera(SIZE, 30)

    def forbid(*_):
        raise PermissionError

    monkeypatch.setattr(os, "open", forbid)
    with pytest.raises(AsciicamError, match=r"not permitted.*`video` group"):
        VirtualCamera(SIZE, 30)


def test_it_sends_to_a_device_that_is_neither_busy_nor_the_input(system):
    system.add(2, "Second", virtual=True)
    (link := system / "link").symlink_to(system / "video0")
    with closing(VirtualCamera(SIZE, 30, inputs=[link])) as camera:
        assert camera.name.startswith("Second")
    with closing(VirtualCamera(SIZE, 30)) as first, closing(VirtualCamera(SIZE, 30)) as second:
        assert (first.name[:5], second.name[:6]) == ("Dummy", "Second")
    shutil.rmtree(system / "sys/video1")
    with pytest.raises(AsciicamError, match="no camera but the virtual one"):
        choose_input(None)


@pytest.mark.parametrize("name", ["darwin", "win32"])
def test_obs_camera_is_never_the_input(system, monkeypatch, name):
    listed = [("OBS Virtual Camera", "video"), ("Desk", "video"), ("Microphone", "audio")]
    devices = [SimpleNamespace(description=label, media_types=[kind]) for label, kind in listed]
    monkeypatch.setattr(av.device, "enumerate_input_devices", lambda _: devices)
    report = {"SPCameraDataType": [{"_name": label} for label, _ in listed[:2]]}
    monkeypatch.setattr(discovery, "_ask", lambda *_: json.dumps(report))
    monkeypatch.setattr(discovery, "SYSTEM", name)
    assert choose_input(None) == choose_input(1) == 1
    with pytest.raises(AsciicamError, match="camera 0 is the virtual camera itself"):
        choose_input(0)


@pytest.mark.parametrize(
    ("name", "complaint", "message"),
    [
        ("win32", "OBS Virtual Camera device not found!", "no virtual camera; install OBS Studio"),
        ("darwin", "OBS Virtual Camera is not installed in your system.", "no virtual camera; install OBS Studio 30"),
        ("win32", "virtual camera output could not be started", "is busy"),
    ],
)
def test_obs_camera_is_missing_or_busy(system, monkeypatch, name, complaint, message):
    def refuse(**_):
        raise RuntimeError(complaint)

    monkeypatch.setattr(discovery, "SYSTEM", name)
    monkeypatch.setattr(pyvirtualcam.camera, "BACKENDS", {"obs": refuse, "another": refuse})
    with pytest.raises(AsciicamError, match=message) as refusal:
        VirtualCamera(SIZE, 30)
    assert "\n" not in str(refusal.value)


@st.composite
def viewers(draw):
    picture = width, height = draw(st.sampled_from([(640, 480), (1280, 720), (480, 854), (33, 17)]))
    left, top = draw(st.integers(0, width // 2)), draw(st.integers(0, height // 2))
    shown = Renderer(
        cols=draw(st.integers(8, 400)),
        max_rows=draw(st.integers(3, 120)),
        fill=draw(st.booleans()),
        mirror=draw(st.booleans()),
        crop=draw(st.sampled_from([None, (width // 3, height // 2, left, top)])),
        zoom=draw(st.floats(1, 8)),
        centre=(draw(st.floats(0, 1)), draw(st.floats(0, 1))),
    )
    return shown, picture


def sent_of(shown, viewport, picture, height, cols, live):
    """The framing of what a call gets."""
    frame = Frame(ArrayImage(None, picture), 0, 1)
    task = Task(SimpleNamespace(live=live), frame, 0, shown, shown.cols, viewport, afresh=True, people=None)
    renderer, sent = for_call(task, virtual_camera.frame_size(height), cols)
    assert not sent.mirror
    return sent.framing(renderer, picture)


@given(viewers(), st.booleans(), st.integers(1, 1000), st.integers(16, 2160), st.booleans())
def test_a_call_never_sees_more_than_the_viewer_showed(viewer, flipped, cols, height, live):
    shown, picture = viewer
    viewport = shown.viewport.flipped() if flipped else shown.viewport
    seen = np.multiply(shown.viewport.framing(shown, picture).window, picture * 2)
    sent = np.multiply(sent_of(shown, viewport, picture, height, cols, live).window, picture * 2)
    assert (sent[:2] >= seen[:2] - 1).all() and (sent[2:] <= seen[2:] + 1).all()


@pytest.mark.parametrize("terminal_size", [(80, 22), (40, 60), (300, 12)])
def test_the_zoom_is_the_same_in_a_terminal_of_any_shape(terminal_size):
    cols, rows = terminal_size
    shown = Renderer(cols=cols, max_rows=rows, zoom=2, mirror=True)
    sent = sent_of(shown, shown.viewport, (640, 480), 720, 128, live=True)
    assert sent.grid == (128, 36)
    assert np.multiply(sent.window, (640, 480) * 2) == pytest.approx((160, 150, 480, 330), abs=1)


def test_the_mirror_key_sends_nothing_that_a_crop_leaves_out(system, terminal):
    arguments = ["--webcam", "--style", "painted", "--height", 180, "--crop", "180x480+0+0"]
    viewer = terminal(*arguments, command=system.command)
    viewer.until(lambda: len(system.sent()) > 1).type("f")
    viewer.type("c")
    viewer.until(lambda: np.ptp(rgb(system.sent()[-1]), axis=2).max() < 3).type("c")
    viewer.until(lambda: rgb(system.sent()[-1])[..., ::2].max() > 200 and np.ptp(rgb(system.sent()[-1]), axis=2).any())
    assert not any(np.subtract(*rgb(frame)[90, 160, ::2]) > 20 for frame in system.sent())  # red, less blue


def test_an_input_too_small_for_the_crop_is_passed_over(system, tmp_path):
    small = write_clip(tmp_path / "small.mp4", [np.full((48, 64, 3), RED, np.uint8)] * 3)
    large = write_clip(tmp_path / "large.mp4", [np.full((96, 128, 3), BLUE, np.uint8)] * 3)
    done = system.run(small, large, "--crop", "100x80+0+0", "--style", "painted", "--height", 180)
    assert done.returncode == 1 and "small.mp4: the crop" in done.stderr
    assert rgb(system.sent()[1])[90, 160].argmax() == 2


@given(viewers(), st.booleans())
def test_a_call_gets_nearly_all_of_a_followed_view_and_no_more(viewer, live):
    shown, picture = viewer
    shown = replace(shown, follow=True, fill=False, zoom=8, crop=None)
    seen = np.multiply(shown.viewport.framing(shown, picture).window, picture * 2).reshape(2, 2)
    sent = np.multiply(sent_of(shown, shown.viewport, picture, 720, 128, live).window, picture * 2).reshape(2, 2)
    assert (sent[0] >= seen[0] - 1).all() and (sent[1] <= seen[1] + 1).all()
    assert (sent[1] - sent[0] >= 0.8 * (seen[1] - seen[0]) - 2).all()


def test_a_call_with_cutout_is_never_sent_the_room(system, terminal, networks):
    cv2.imwrite(str(system / "scene.png"), person.person()[..., ::-1])
    arguments = ["--webcam", "--style", "painted", "--height", 180, "--cutout"]
    viewer = terminal(*arguments, command=system.command, env={"ASCIICAM_MODELS": str(networks)})
    viewer.until("p follow  b cutout").until(lambda: len(system.sent()) > 1).type("p")
    viewer.until(lambda: len(system.sent()) > 2)
    assert viewer.finish() == 0
    for frame in map(rgb, system.sent()):
        assert frame[:40, :40].max() < 30 and frame[:40, -40:].max() < 30
    assert rgb(system.sent()[2])[90, 160, 0] > 120
