"""What a call costs: a 720p virtual camera at 30 frames a second, of a moving 640 x 480 camera with indoor noise."""

import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args

import numpy as np

from asciicam.options import StyleName
from benchmarks.footage import Footage
from benchmarks.process import Watched
from benchmarks.stand_in_call import NEW

CAMERA = (640, 480)
CAMERA_FRAMES = 90
NOISE = 3  # standard deviation, in levels of 255
TERMINAL = (120, 40)
SETTLING_SECONDS = 3
SECONDS = 6
PATIENCE_SECONDS = 30


def in_a_call(footage: Footage) -> Iterator[list[str]]:
    yield ["Style", "Running", "CPU share", "Frames sent a second", "Of those, new"]
    with TemporaryDirectory() as folder:
        frames = Path(folder, "frames.npy")
        np.save(frames, _camera_frames(footage))
        tally = Path(folder, "tally")
        command: list[object] = [sys.executable, "-m", "benchmarks.stand_in_call", frames, tally]
        ways: dict[str, list[object]] = {
            "with no terminal": ["env", "TERM=dumb"],
            "in a {}x{} viewer".format(*TERMINAL): [],
        }
        for style in get_args(StyleName):
            for way, prefix in ways.items():
                arguments = ["--webcam", "0", "--virtual-camera", "--style", style]
                yield [style, way, *_measure([*prefix, *command, *arguments], tally)]


def _camera_frames(footage: Footage) -> list[np.ndarray]:
    rng = np.random.default_rng(0)
    noisy = (frame + rng.normal(0, NOISE, (*frame.shape[:2], 1)) for frame in footage.frames(CAMERA, CAMERA_FRAMES))
    return [frame.clip(0, 255).astype(np.uint8)[..., ::-1] for frame in noisy]


def _measure(command: list[object], tally: Path) -> list[str]:
    tally.write_bytes(b"")
    with Watched(command, TERMINAL) as call:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while tally.read_bytes().count(NEW) < 2:  # the first is the blank
            said = call.read(0.1)
            if time.monotonic() > deadline:
                raise TimeoutError(f"no drawing was sent: {said!r}")
        call.read(SETTLING_SECONDS)
        before = tally.stat().st_size
        usage = call.usage(SECONDS)
        sent = tally.read_bytes()[before:]
    return [f"{usage.cpu_share:.2f}", f"{len(sent) / SECONDS:.1f}", f"{sent.count(NEW) / SECONDS:.1f}"]
