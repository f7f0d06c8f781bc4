"""A generated scene that loops: a tumbling solid and a bouncing ball, before drifting hills."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from asciicam.arrays import Array, Size
from asciicam.image import WHOLE, ArrayImage, Image, Planes, Window
from asciicam.sources.source import Frame, Items, Source, from_time

RATE, SECONDS = 30, 12
WIDTH, HEIGHT = 16, 9  # the scene's own units
_GOLDEN = (1 + 5**0.5) / 2
_CORNERS = np.array([np.roll((0, a, b * _GOLDEN), turn) for a in (1, -1) for b in (1, -1) for turn in range(3)])
_FACES = [
    list(face)
    for face in itertools.combinations(range(12), 3)
    if all(np.linalg.norm(_CORNERS[a] - _CORNERS[b]) < 2.1 for a, b in itertools.combinations(face, 2))
]
_CIRCLE = np.column_stack([np.cos(np.linspace(0, 2 * np.pi, 48)), np.sin(np.linspace(0, 2 * np.pi, 48))])


class DemoSource(Source):
    name = "demo"
    duration = SECONDS
    loops = True

    def read(self, start: float = 0.0, sound: bool = False) -> Items:
        times = (index / RATE for index in range(RATE * SECONDS))
        yield from from_time((Frame(_DemoImage(2 * np.pi * time / SECONDS), time, 1 / RATE) for time in times), start)


@dataclass(frozen=True)
class _DemoImage(Image):
    """Drawn at whatever size is asked for, so it is sharp at any column count."""

    phase: float

    @property
    def size(self) -> Size:
        return WIDTH * 80, HEIGHT * 80

    def planes(self, detail: Size, grid: Size | None, window: Window = WHOLE) -> Planes:
        canvas = np.zeros((detail[1], detail[0], 3), np.uint8)
        corner, far_corner = window.corners((WIDTH, HEIGHT))

        def draw(points: Array, colour: Sequence[float], pen: bool = False) -> None:
            outline = [np.round(16 * (points - corner) * detail / (far_corner - corner)).astype(np.int32)]
            if pen:
                cv2.polylines(canvas, outline, False, colour, 1 + detail[0] // 500, cv2.LINE_AA, shift=4)
            else:
                cv2.fillPoly(canvas, outline, colour, cv2.LINE_AA, shift=4)

        sun = np.array([2.4, 2.2])
        draw(sun + 0.95 * _CIRCLE, (255, 200, 60))
        for angle in np.arange(10) * np.pi / 5 + self.phase / 5:
            draw(sun + np.outer([1.3, 1.95], (np.cos(angle), np.sin(angle))), (255, 150, 40), pen=True)
        x = np.linspace(-0.1, WIDTH + 0.1, 80)
        for level, waves, pace, colour in ((6.5, 0.6, 1, (60, 70, 170)), (7.9, 0.42, 2, (60, 205, 110))):
            y = (
                level
                + 0.55 * np.sin(waves * x + pace * self.phase)
                + 0.15 * np.sin(2.3 * waves * x + 2 * pace * self.phase)
            )
            draw(np.vstack([np.column_stack([x, y]), [(x[-1], HEIGHT + 1), (x[0], HEIGHT + 1)]]), colour)
        draw((13.6, 5.2 - 3.9 * abs(np.sin(4 * self.phase))) + 0.85 * _CIRCLE, (255, 95, 130))

        spin = cv2.Rodrigues(np.array([0, 2 * self.phase, 0]))[0] @ cv2.Rodrigues(np.array([self.phase, 0, 0]))[0]
        corners = _CORNERS @ spin.T
        facing = [corners[face] for face in _FACES if corners[face, 2].mean() > 0.05]
        for face in facing:
            light = 0.68 + 0.15 * face.mean(axis=0) @ (-1, -0.8, 0.4)
            draw((8.2, 3.9) + 1.75 * face[:, :2], (light * np.array([70, 210, 255])).tolist())
        for face in facing:
            draw((8.2, 3.9) + 1.75 * face[[0, 1, 2, 0], :2], (0, 25, 50), pen=True)
        return ArrayImage(canvas).planes(detail, grid)
