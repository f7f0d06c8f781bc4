"""Linux's v4l2loopback: which of its devices is free to be sent to. pyvirtualcam would call a busy one missing."""

import os
import platform
import struct
import sys
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from asciicam.arrays import Size
from asciicam.errors import AsciicamError
from asciicam.sources.camera import discovery

LOAD = "sudo modprobe v4l2loopback exclusive_caps=1 card_label=asciicam"
INSTALL = {
    "debian": "sudo apt install v4l2loopback-dkms linux-headers-$(uname -r)",
    "fedora": "sudo dnf install akmod-v4l2loopback",
    "arch": "sudo pacman -S v4l2loopback-dkms linux-headers",
    "suse": "sudo zypper install v4l2loopback-kmp-default",
}

# From the kernel's videodev2.h.
VIDIOC_QUERYCAP = 0x80685600
VIDIOC_STREAMON = 0x40045612
CAPABILITY = struct.Struct("84xI16x")
CAP_VIDEO_OUTPUT = 0x2
BUF_TYPE_VIDEO_OUTPUT = struct.pack("I", 2)


def devices() -> dict[int, Path]:
    """By the number that --webcam takes."""
    nodes = [attribute.parent for attribute in discovery.SYSFS.glob("video*/max_openers")]  # only this driver has that
    return dict(sorted((int(node.name.removeprefix("video")), discovery.DEVICES / node.name) for node in nodes))


class Loopback:
    """A device that is ours until `close`."""

    def __init__(self, number: int, path: Path, size: Size) -> None:
        self.path = path
        self.name = f"{discovery.names().get(number)} ({path})"
        try:
            self._descriptor = os.open(path, os.O_RDWR)
        except PermissionError:
            raise AsciicamError(
                f"the virtual camera {path} is not permitted; join the `video` group and log in again"
            ) from None
        except OSError as error:
            raise AsciicamError(f"the virtual camera {path} does not open: {error.strerror}") from None
        if reason := self._obstacle(size):
            self.close()
            raise AsciicamError(f"the virtual camera {path} is busy; {reason}")

    def start_streaming(self) -> None:
        """Call it after the first frame.

        Version 0.12 of the driver takes a second sender only if the first one said this. Later ones may refuse it.
        """
        with suppress(OSError):
            _control(self._descriptor, VIDIOC_STREAMON, BUF_TYPE_VIDEO_OUTPUT)

    def close(self) -> None:
        os.close(self._descriptor)

    def _obstacle(self, size: Size) -> str | None:
        if not (_lock(self._descriptor) and self._takes_frames()):
            return "close the other program that is sending to it"
        # The driver keeps a format for as long as anyone has the device open, and would read our frames as that.
        held, _, _ = (discovery.SYSFS / self.path.name / "format").read_text().partition("@")
        if held.strip() not in ("", "YU12:{}x{}".format(*size)):
            return f"another program holds it at {held}, so turn the camera off there first"
        return None

    def _takes_frames(self) -> bool:
        [capabilities] = CAPABILITY.unpack(_control(self._descriptor, VIDIOC_QUERYCAP, bytes(CAPABILITY.size)))
        return bool(capabilities & CAP_VIDEO_OUTPUT)


def claim(size: Size, inputs: Collection[Path]) -> Loopback:
    """The first free device that is not one of the files `inputs`."""
    found = devices()
    if not found:
        raise AsciicamError(f"there is no virtual camera; {_set_up_advice()}")
    taken = {os.path.realpath(name) for name in inputs}
    refusals = []
    for number, path in found.items():
        if os.path.realpath(path) not in taken:
            try:
                return Loopback(number, path, size)
            except AsciicamError as refusal:
                refusals.append(refusal)
    raise refusals[0] if refusals else own_output(min(found))


def own_output(number: int) -> AsciicamError:
    return AsciicamError(f"camera {number} is the virtual camera itself; use --webcam with no number, or another")


def _set_up_advice() -> str:
    family = ""
    with suppress(OSError):
        release = platform.freedesktop_os_release()
        family = f"{release['ID']} {release.get('ID_LIKE', '')}"
    for name, command in INSTALL.items():
        if name in family:
            return f"run `{command}`, then `{LOAD}`"
    return f"install the kernel module v4l2loopback, then run `{LOAD}`"


def _lock(descriptor: int) -> bool:
    """Against another asciicam: without `exclusive_caps`, the driver would mix the frames of both."""
    assert sys.platform != "win32"
    import fcntl

    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _control(descriptor: int, request: int, argument: bytes) -> bytes:
    assert sys.platform != "win32"
    import fcntl

    return fcntl.ioctl(descriptor, request, argument)
