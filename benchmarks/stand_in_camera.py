"""A stand-in for a camera, for the benchmarks and the tests. Run as a program, it is the command on a slow one."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Self

import cv2

from asciicam import cli
from asciicam.arrays import Array, Size
from asciicam.sources.camera import discovery

SLOW_PERIOD = 0.5  # seconds; frames come on its multiples, so another process knows when


@dataclass
class StandInCamera:
    """Takes the place of `cv2.VideoCapture`. It gives the mode nearest to what is asked: fast up to 720p."""

    picture: Callable[[Size], Array | None]  # BGR, for a mode
    period: float = 1 / 30
    modes: list[Size] = field(default_factory=list)  # or else any
    plugged: Callable[[], bool] = lambda: True
    on_open: Callable[[int], object] = lambda _: None
    settings: dict[int, int] = field(default_factory=dict)  # since it was last opened, in order
    openings: int = 0
    open_now: int = 0

    def install(self) -> None:
        vars(cv2)["VideoCapture"] = self
        vars(discovery)["obstacle"] = lambda _: None

    def __call__(self, number: int, *_: object) -> Self:
        self.settings = {}
        self.openings += 1
        self.open_now += 1
        self.on_open(number)
        return self

    @property
    def mode(self) -> Size:
        asked = self.settings[cv2.CAP_PROP_FRAME_WIDTH], self.settings[cv2.CAP_PROP_FRAME_HEIGHT]
        return min(self.modes, key=lambda mode: math.dist(mode, asked), default=asked)

    def set(self, name: int, value: int) -> None:
        self.settings[name] = value

    def get(self, name: int) -> float:
        if name == cv2.CAP_PROP_FRAME_HEIGHT:
            return self.mode[1]
        return 30 if self.settings[cv2.CAP_PROP_FRAME_WIDTH] <= 1280 else 5

    def grab(self) -> bool:
        time.sleep(self.period - time.monotonic() % self.period)
        return self.plugged()

    def retrieve(self) -> tuple[bool, Array | None]:
        return True, self.picture(self.mode)

    def isOpened(self) -> bool:
        return True

    def release(self) -> None:
        self.open_now -= 1


if __name__ == "__main__":
    from itertools import cycle

    from skimage import data

    photo = cv2.resize(data.astronaut()[:288], (1280, 720))
    pictures = cycle([photo[:, ::-1].copy(), photo])
    StandInCamera(lambda _: next(pictures), SLOW_PERIOD).install()
    cli.main()
