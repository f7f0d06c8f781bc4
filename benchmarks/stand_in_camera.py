"""The viewer on a stand-in camera that sends a frame each half second, at a time that another process knows."""

import time

import cv2
import numpy as np
from skimage import data

from asciicam import cli
from asciicam.arrays import Array
from asciicam.sources.camera import discovery

PERIOD = 0.5


class Capture:
    def __init__(self, *_: object) -> None:
        self._frame: Array = cv2.resize(data.coffee(), (1280, 720))

    def get(self, *_: object) -> float:
        return 30

    set = release = get

    def grab(self) -> bool:
        self._frame = np.ascontiguousarray(self._frame[::-1])
        time.sleep(PERIOD - time.monotonic() % PERIOD)
        return True

    def retrieve(self) -> tuple[bool, Array]:
        return True, self._frame


if __name__ == "__main__":
    vars(cv2)["VideoCapture"] = Capture
    vars(discovery)["obstacle"] = lambda _: None
    cli.main()
