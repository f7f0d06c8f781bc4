"""Stand-ins for a camera, v4l2loopback and its files. Given FOLDER ARGUMENT..., it runs the command.

Files in the folder steer them, and say what they saw.
"""

import os
import sys
import time
from pathlib import Path

import cv2
import numpy as np
import pyvirtualcam

from asciicam import cli
from asciicam.outputs.virtual_camera import loopback
from asciicam.sources.camera import discovery
from benchmarks.stand_in_camera import StandInCamera


class Driver:
    """Keeps each frame that differs from the one before."""

    folder = None

    def __init__(self, width, height, fps, fourcc, device):
        assert fourcc.to_bytes(4, "little") == b"I420"
        self.shape, self.last, self.kept = (height * 3 // 2, width), None, 0

    def send(self, frame):
        if (self.folder / "broken").exists():
            raise RuntimeError("Stream does\nnot exist")
        if (self.folder / "complaint").exists():
            os.write(2, (self.folder / "complaint").read_bytes())
        while (self.folder / "stuck").exists():
            time.sleep(0.01)
        with open(self.folder / "count", "ab") as count:
            count.write(b".")
        if not np.array_equal(frame, self.last):
            np.save(self.folder / "draft.npy", frame.reshape(self.shape))
            (self.folder / "draft.npy").rename(self.folder / f"sent-{self.kept:04}.npy")
            self.last, self.kept = frame.copy(), self.kept + 1

    def device(self):
        return "OBS Virtual Camera"

    def close(self):
        (self.folder / "closed").touch()


def control(descriptor, request, argument):
    """A device's file holds its capabilities."""
    with open(descriptor, closefd=False) as device:
        return loopback.CAPABILITY.pack(int(device.read())) if request == loopback.VIDIOC_QUERYCAP else argument


def install(folder, replace=setattr):
    Driver.folder = folder
    camera = StandInCamera(
        lambda _: cv2.imread(str(folder / "scene.png")),
        plugged=lambda: not (folder / "unplugged").exists(),
        on_open=lambda number: (folder / "opened").write_text(str(number)),
    )
    replace(cv2, "VideoCapture", camera)
    replace(pyvirtualcam.camera, "BACKENDS", {"stand-in": Driver})
    replace(loopback, "_control", control)
    for name, value in {"SYSFS": folder / "sys", "DEVICES": folder, "SYSTEM": "linux"}.items():
        replace(discovery, name, value)


if __name__ == "__main__":
    install(Path(sys.argv.pop(1)))
    cli.main()
