"""`Renderer`, from an RGB frame to a finished string."""

import itertools
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple, get_args

import numpy as np

from asciicam import Renderer
from asciicam.arrays import Array, Size
from asciicam.options import PAINTING_STYLES, Depth, StyleName
from benchmarks.chafa import Chafa
from benchmarks.footage import Footage

STYLES: tuple[StyleName, ...] = get_args(StyleName)
SIZES = {"480p": (640, 480), "720p": (1280, 720)}
FRAMES = 30
ROUNDS = 7
PASSES = 4


class Case(NamedTuple):
    style: StyleName
    color: Depth = "truecolor"
    unicode: bool = False

    def chafa(self, grid: Size) -> Chafa:
        """In the mode that is most like it."""
        backgrounds = self.style in PAINTING_STYLES
        return Chafa(grid, self.color != "none", backgrounds, b"block+space" if self.unicode else b"ascii")


CASES: dict[str, Case] = {
    "lines, no colour": Case("lines", "none"),
    "shaded, no colour": Case("shaded", "none"),
    **{style: Case(style) for style in STYLES},
    "painted in blocks": Case("painted", unicode=True),
}


def beside_chafa(footage: Footage) -> Iterator[list[str]]:
    grids = list(itertools.product(SIZES, (100, 200)))
    yield ["CPU time: ours of libchafa's (ms)", *(f"{name}, {cols} columns" for name, cols in grids)]
    with tempfile.TemporaryDirectory() as folder:
        files = {name: Path(folder, f"{name}.npy") for name in SIZES}
        for name, size in SIZES.items():
            np.save(files[name], list(footage.frames(size, FRAMES)))
        # A fresh program for each, so that none gains by the threads or the memory that another has set up.
        with ProcessPoolExecutor(1, max_tasks_per_child=1) as programs:
            for title, case in CASES.items():
                times = [programs.submit(_beside_chafa, case, files[name], cols).result() for name, cols in grids]
                yield [title, *(f"{ours / theirs:.2f} ({ours:.1f} of {theirs:.1f})" for theirs, ours in times)]


def _beside_chafa(case: Case, file: Path, cols: int) -> tuple[float, float]:
    frames = list(np.load(file))
    height, width, _ = frames[0].shape
    renderer = Renderer(cols, case.style, case.color, unicode=case.unicode)
    chafa = case.chafa((cols, renderer.rows((width, height))))
    rounds = [(_timed_pass(frames, chafa.render), _timed_pass(frames, _to_string(renderer))) for _ in range(ROUNDS)]
    return middle_round(rounds)


def middle_round(rounds: list[tuple[float, float]]) -> tuple[float, float]:
    """By the ratio of its two times. A shared machine's speed wanders, so only those of one round compare."""
    return sorted(rounds, key=lambda times: times[1] / times[0])[len(rounds) // 2]


def by_columns(footage: Footage) -> Iterator[list[str]]:
    yield ["Columns", *(f"{style} (microseconds a cell)" for style in STYLES)]
    frames = list(footage.restless(SIZES["720p"], 12))
    for cols in (100, 200, 500, 1000):
        cells = cols * Renderer(cols).rows(SIZES["720p"])
        costs = [milliseconds(Renderer(cols, style), frames) for style in STYLES]
        yield [str(cols), *(f"{1000 * cost / cells:.2f}" for cost in costs)]


def milliseconds(renderer: Renderer, frames: list[Array]) -> float:
    """Of CPU time for a frame, in the best of several passes."""
    return min(_timed_pass(frames, _to_string(renderer)) for _ in range(PASSES))


def _to_string(renderer: Renderer) -> Callable[[Array], str]:
    return lambda frame: renderer.render(frame).ansi()


def _timed_pass(frames: list[Array], draw: Callable[[Array], object]) -> float:
    """Milliseconds of CPU time for each."""
    started = time.process_time()
    for frame in frames:
        draw(frame)
    return 1000 * (time.process_time() - started) / len(frames)
