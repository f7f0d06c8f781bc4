"""What each option costs through each interface, on a small input and a large one."""

import resource
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from asciicam import Renderer
from asciicam.arrays import Size
from benchmarks.footage import Footage
from benchmarks.library import milliseconds
from benchmarks.process import ASCIICAM
from benchmarks.viewer import AUTOMATIC_STYLE, seconds, steady_usage

FEATURES: list[dict[str, Any]] = [
    {},
    {"unicode": True},
    {"style": "painted", "unicode": True},
    {"tint": "green"},
    {"edges": "canny"},
    {"follow": True},
    {"cutout": True},
]
INPUTS = {(640, 480): (80, 32), (1920, 1080): (200, 58)}  # each with a terminal that it fills
RATE = 30
SECONDS = 4
LIBRARY_FRAMES = 30


def through_each_interface(footage: Footage) -> Iterator[list[str]]:
    """The footage should be of a person."""
    yield ["CPU time a frame (ms): small, large", "Library", "Pipe", "MP4 file", "Viewer"]
    person = Footage(footage.seated) if footage.seated else footage
    for feature in FEATURES:
        settings = {"style": AUTOMATIC_STYLE} | feature
        costs = [_costs(person, settings, size, terminal) for size, terminal in INPUTS.items()]
        title = f"`{' '.join(_options(feature))}`" if feature else "No option"
        yield [title, *(f"{small:.1f}, {large:.1f}" for small, large in zip(*costs, strict=True))]


def _costs(footage: Footage, settings: dict[str, Any], size: Size, terminal: Size) -> list[float]:
    cols = terminal[0]
    library = milliseconds(Renderer(cols, **settings), list(footage.frames(size, LIBRARY_FRAMES)))
    command: list[object] = [ASCIICAM, footage.clip(size, RATE, SECONDS), "--cols", cols, *_options(settings)]
    with tempfile.TemporaryDirectory() as folder:
        pipe = _cpu_milliseconds(command) / (RATE * SECONDS)
        file = _cpu_milliseconds([*command, "-o", Path(folder, "saved.mp4")]) / (RATE * SECONDS)
    viewer = 1000 * steady_usage([*command, "--loop"], terminal).cpu_share / RATE
    return [library, pipe, file, viewer]


def _options(settings: dict[str, Any]) -> list[str]:
    return [f"--{name}" if value is True else f"--{name}={value}" for name, value in settings.items()]


def _cpu_milliseconds(command: list[object]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds(command)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return 1000 * (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
