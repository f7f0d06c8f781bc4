"""`Renderer`, from an RGB frame to a finished string."""

import itertools
import time
from collections.abc import Callable, Iterator, Sequence
from typing import get_args

import numpy as np

from asciicam import Renderer
from asciicam.arrays import Array
from asciicam.options import StyleName
from benchmarks.chafa import Chafa
from benchmarks.footage import Footage

STYLES: tuple[StyleName, ...] = get_args(StyleName)
# Each of libchafa's modes, and the styles that are like it.
MODES: dict[str, tuple[StyleName, StyleName]] = {
    "none": ("lines", "shaded"),
    "inks": ("lines", "shaded"),
    "backgrounds": ("comic", "painted"),
}
SIZES = {"480p": (640, 480), "720p": (1280, 720)}


def beside_chafa(footage: Footage) -> Iterator[list[str]]:
    ours = ["Lines or comic", "Shaded or painted"]
    yield ["Frames", "Columns", "Colour", "libchafa CPU, wall (ms)", *ours, *(f"{name}, worst case" for name in ours)]
    for name, size in SIZES.items():
        moving, restless = list(footage.frames(size, 90)), list(footage.restless(size, 90))
        for cols, colour in itertools.product((100, 200), MODES):
            row = [name, str(cols), colour]
            for frames in (moving, restless):
                chafa = Chafa((cols, Renderer(cols).rows(size)), colour != "none", colour == "backgrounds").render
                renderers = [
                    Renderer(cols, style, "none" if colour == "none" else "truecolor") for style in MODES[colour]
                ]
                theirs, *times = _milliseconds([chafa, *map(_to_string, renderers)], frames)
                row += [f"{theirs[0]:.1f}, {theirs[1]:.1f}"] if frames is moving else []
                row += [f"{cpu:.2f}, {wall:.2f}" for cpu, wall in times / theirs]
            yield row


def in_blocks(footage: Footage) -> Iterator[list[str]]:
    yield ["Frames", "Columns", "libchafa CPU, wall (ms)", "Painted in blocks", "Worst case"]
    for (name, size), cols in itertools.product(SIZES.items(), (100, 200)):
        row = [name, str(cols)]
        for frames in (footage.frames(size, 90), footage.restless(size, 90)):
            chafa = Chafa((cols, Renderer(cols).rows(size)), True, True, b"block+space").render
            theirs, ours = _milliseconds([chafa, _to_string(Renderer(cols, "painted", unicode=True))], list(frames))
            row += [f"{theirs[0]:.1f}, {theirs[1]:.1f}"] if len(row) == 2 else []
            row.append("{:.2f}, {:.2f}".format(*ours / theirs))
        yield row


def by_columns(footage: Footage) -> Iterator[list[str]]:
    yield ["Columns", *(f"{style} (microseconds a cell)" for style in STYLES)]
    frames = list(footage.restless(SIZES["720p"], 12))
    for cols in (100, 200, 500, 1000):
        cells = cols * Renderer(cols).rows(SIZES["720p"])
        costs = _milliseconds([_to_string(Renderer(cols, style)) for style in STYLES], frames)[:, 0]
        yield [str(cols), *(f"{1000 * cost / cells:.2f}" for cost in costs)]


def _to_string(renderer: Renderer) -> Callable[[Array], str]:
    return lambda frame: renderer.render(frame).ansi()


def _milliseconds(contenders: Sequence[Callable[[Array], object]], frames: list[Array]) -> Array:
    """Each one's CPU and wall time for a frame: the best of four passes, taken in turns."""
    passes = []
    for draw in [*contenders] * 4:
        cpu, wall = time.process_time(), time.perf_counter()
        for frame in frames:
            draw(frame)
        passes.append((time.process_time() - cpu, time.perf_counter() - wall))
    best: Array = np.reshape(passes, (4, -1, 2)).min(axis=0) * 1000 / len(frames)
    return best
