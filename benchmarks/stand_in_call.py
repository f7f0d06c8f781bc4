"""The command between a stand-in camera and a stand-in driver.

    python -m benchmarks.stand_in_call FRAMES.npy TALLY ARGUMENT...

The camera plays those BGR frames to and fro. TALLY gets a byte for each frame sent, which says if it was a new one.
"""

import os
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np
import pyvirtualcam

from asciicam import cli
from asciicam.arrays import Array
from asciicam.sources.camera import discovery

RATE = 30
NEW, REPEATED = b"n", b"r"


class Capture:
    frames: Array

    def __init__(self, *_: object) -> None:
        self._count = 0

    def get(self, *_: object) -> float:
        return RATE

    set = release = get

    def grab(self) -> bool:
        time.sleep(1 / RATE - time.monotonic() % (1 / RATE))
        self._count += 1
        return True

    def retrieve(self) -> tuple[bool, Array]:
        last = len(self.frames) - 1
        return True, self.frames[abs(self._count % (2 * last) - last)].copy()


class Driver:
    """Copies each frame once, as v4l2loopback does."""

    tally: int

    def __init__(self, width: int, height: int, **_: object) -> None:
        self._buffer = np.empty(width * height * 3 // 2, np.uint8)
        self._last = self._buffer

    def send(self, frame: Array) -> None:
        self._buffer[:] = frame
        os.write(self.tally, REPEATED if np.may_share_memory(frame, self._last) else NEW)
        self._last = frame

    def close(self) -> None:
        pass


if __name__ == "__main__":
    from asciicam.outputs.virtual_camera import loopback

    Capture.frames = np.load(sys.argv.pop(1))
    Driver.tally = os.open(sys.argv.pop(1), os.O_WRONLY | os.O_APPEND)
    device = SimpleNamespace(name="stand-in", path=Path(), start_streaming=lambda: None, close=lambda: None)
    pyvirtualcam.register_backend("v4l2loopback", Driver)
    vars(loopback)["claim"] = lambda *_: device
    vars(cv2)["VideoCapture"] = Capture
    vars(discovery)["obstacle"] = lambda _: None
    cli.main()
