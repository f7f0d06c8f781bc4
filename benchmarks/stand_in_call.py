"""The command between a stand-in camera and a stand-in driver.

    python -m benchmarks.stand_in_call FRAMES.npy TALLY ARGUMENT...

The camera plays those BGR frames to and fro. TALLY gets a byte for each frame sent, which says if it was a new one.
"""

import os
import sys
from itertools import cycle
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pyvirtualcam

from asciicam import cli
from asciicam.arrays import Array
from benchmarks.stand_in_camera import StandInCamera

NEW, REPEATED = b"n", b"r"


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

    frames = np.load(sys.argv.pop(1))
    to_and_fro = cycle([*frames, *frames[-2:0:-1]])
    Driver.tally = os.open(sys.argv.pop(1), os.O_WRONLY | os.O_APPEND)
    device = SimpleNamespace(name="stand-in", path=Path(), start_streaming=lambda: None, close=lambda: None)
    pyvirtualcam.register_backend("v4l2loopback", Driver)
    vars(loopback)["claim"] = lambda *_: device
    StandInCamera(lambda _: next(to_and_fro).copy()).install()
    cli.main()
