"""Which size to ask of a camera, and how."""

import cv2

from asciicam.arrays import Size
from asciicam.sources.camera import discovery

RATE = 30
MODES = [(1920, 1080), (1280, 720), (640, 480), (640, 360), (320, 240)]
RARE_MODES = [(1600, 1200), (1280, 960)]  # worth trying only to keep the shape of a smaller one
WIDEST_RAW = 640  # USB 2 cannot carry larger frames at full rate uncompressed
BACKENDS = {"linux": cv2.CAP_V4L2, "darwin": cv2.CAP_AVFOUNDATION, "win32": cv2.CAP_DSHOW}


def first_modes(width: int) -> list[Size]:
    """The smallest that is this wide, and then smaller ones in case it is slow. If all are, it is the first again."""
    widths = [width for width, _ in MODES]
    enough = min((each for each in widths if each >= width), default=widths[0])
    modes = MODES[widths.index(enough) :]
    return [*modes, modes[0]]


def larger_modes(present: Size, shape: Size, width: int) -> list[Size]:
    """For a picture of that shape to be this wide, the best first. Those of its own shape need no cutting."""
    larger = [mode for mode in MODES + RARE_MODES if cut_to(shape, mode)[0] > cut_to(shape, present)[0]]
    larger.sort(key=lambda mode: cut_to(shape, mode)[0], reverse=True)
    own = [mode for mode in larger if cut_to(shape, mode) == mode]
    others = [mode for mode in larger if mode in MODES and mode not in own]
    return [*_from_enough(own, shape, width), *_from_enough(others, shape, width)]


def cut_to(shape: Size, size: Size) -> Size:
    """The largest part of `size` that has the proportions of `shape`."""
    width, height = size
    return min(width, round(height * shape[0] / shape[1])), min(height, round(width * shape[1] / shape[0]))


def open_capture(number: int, modes: list[Size]) -> cv2.VideoCapture:
    """In the first mode that is fast enough, or else the last."""
    capture = cv2.VideoCapture(number, BACKENDS.get(discovery.SYSTEM, cv2.CAP_ANY))
    for width, height in modes:
        for setting, value in _settings(width, height):
            capture.set(setting, value)
        if not 0 < capture.get(cv2.CAP_PROP_FPS) < RATE - 1 and _will_do(capture, width, height):
            break
    return capture


def _from_enough(modes: list[Size], shape: Size, width: int) -> list[Size]:
    """Of modes from the largest down: the smallest that is wide enough, and those after it."""
    enough = sum(cut_to(shape, mode)[0] >= width for mode in modes)
    return modes[max(0, enough - 1) :]


def _will_do(capture: cv2.VideoCapture, width: int, height: int) -> bool:
    """A driver that lacks a mode gives another. That will do, unless it was a rare one that was asked for."""
    return (width, height) not in RARE_MODES or capture.get(cv2.CAP_PROP_FRAME_HEIGHT) == height


def _settings(width: int, height: int) -> list[tuple[int, int]]:
    """In the order that works: V4L2 resets the rate with each new format, and DirectShow forgets the compression."""
    compression = [(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))] if width > WIDEST_RAW else []
    size = [(cv2.CAP_PROP_FRAME_WIDTH, width), (cv2.CAP_PROP_FRAME_HEIGHT, height)]
    rate = [(cv2.CAP_PROP_FPS, RATE)]
    return rate + size + compression if discovery.SYSTEM == "win32" else compression + size + rate
