"""Which cameras the system has, and why one does not open. OpenCV tells neither."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

from asciicam.errors import printable

SYSFS = Path("/sys/class/video4linux")
DEVICES = Path("/dev")
WINDOWS_CONSENT = r"Software\Microsoft\Windows\CurrentVersion\CapabilityAccessManager\ConsentStore\webcam"
# The privacy switches for the machine, for the user, and for the user's desktop programs.
WINDOWS_SWITCHES = (rf"HKLM\{WINDOWS_CONSENT}", rf"HKCU\{WINDOWS_CONSENT}", rf"HKCU\{WINDOWS_CONSENT}\NonPackaged")
ASKING_SECONDS = 20
SYSTEM = sys.platform


def names() -> dict[int, str]:
    """By the number that --webcam takes."""
    if SYSTEM == "linux":
        # A USB camera also has a second node, for metadata.
        nodes = [node for node in SYSFS.glob("video*") if (node / "index").read_text().strip() == "0"]
        found = {int(node.name[5:]): (node / "name").read_text(errors="replace").strip() for node in nodes}
    elif SYSTEM == "darwin":
        report = json.loads(_ask("system_profiler", "-json", "SPCameraDataType") or "{}")
        # OpenCV numbers them in the order of their unique identifiers.
        listed = sorted(report.get("SPCameraDataType", []), key=lambda camera: camera.get("spcamera_unique-id", ""))
        found = dict(enumerate(camera["_name"] for camera in listed))
    else:
        found = dict(enumerate(_directshow_names()))
    return {number: printable(name) for number, name in sorted(found.items())}


def first() -> int:
    """Only Linux leaves gaps. A container may have a device without its name, or a name without its device."""
    present = [number for device in DEVICES.glob("video*") if (number := number_at(device)) is not None]
    named = names() if present else {}
    return min(present, key=lambda number: (number not in named, number), default=0)


def number_at(path: Path) -> int | None:
    """Of a device such as /dev/video2, or a link to one."""
    device = Path(os.path.realpath(path))
    match = re.fullmatch(r"video(\d{1,3})", device.name)
    return int(match[1]) if match and device.parent == DEVICES.resolve() else None


def obstacle(number: int) -> str | None:
    """What is sure to keep the camera from opening, where the system says so at once."""
    if SYSTEM != "linux":
        return None
    try:
        os.close(os.open(DEVICES / f"video{number}", os.O_RDWR | os.O_NONBLOCK))
    except PermissionError:
        return f"camera {number} is not permitted; join the `video` group and log in again"
    except OSError:
        return _missing(number)
    return None


def diagnose(number: int, opened: bool) -> str:
    """Why the camera gave no frame. `opened` is whether OpenCV got as far as opening it."""
    if reason := obstacle(number):
        return reason
    if number not in names():
        return _missing(number)
    if _is_forbidden(opened):
        settings = "System Settings" if SYSTEM == "darwin" else "Settings"
        return f"camera {number} is not permitted; allow your terminal under {settings} > Privacy & Security > Camera"
    return f"camera {number} is busy; close the other program that is using it"


def _directshow_names() -> list[str]:
    """OpenCV counts along this list too. Unlike Windows' own, it has the virtual cameras."""
    from av import FFmpegError
    from av.device import enumerate_input_devices

    try:
        return [device.description for device in enumerate_input_devices("dshow") if device.media_types != ["audio"]]
    except FFmpegError:  # as it says when there is none
        return []


def _is_forbidden(opened: bool) -> bool:
    if SYSTEM == "win32":  # where a busy camera fails to open, just as a forbidden one does
        return any("Deny" in _ask("reg", "query", switch, "/v", "Value") for switch in WINDOWS_SWITCHES)
    return SYSTEM == "darwin" and not opened


def _missing(number: int) -> str:
    others = ", ".join(f"{other} ({name})" for other, name in names().items() if other != number)
    advice = f"use --webcam with {others}" if others else "plug one in, or try --demo"
    return f"there is no camera {number}; {advice}"


def _ask(*command: str) -> str:
    try:
        return subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=ASKING_SECONDS).stdout
    except OSError, subprocess.TimeoutExpired:
        return ""
