"""`Renderer`, from an RGB frame to a finished string."""

import itertools
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple, get_args

import numpy as np

from asciicam import Renderer
from asciicam.arrays import Array, Size
from asciicam.options import Depth, StyleName
from benchmarks.chafa import Chafa
from benchmarks.footage import Footage

STYLES: tuple[StyleName, ...] = get_args(StyleName)
SIZES = {"480p": (640, 480), "720p": (1280, 720)}
FRAMES = 60
PASSES = 4


class Case(NamedTuple):
    style: StyleName
    color: Depth = "truecolor"
    unicode: bool = False

    def chafa(self, grid: Size) -> Chafa:
        """In the mode that is most like it."""
        backgrounds = self.style not in ("lines", "shaded")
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


def _beside_chafa(case: Case, file: Path, cols: int) -> Array:
    frames = list(np.load(file))
    height, width, _ = frames[0].shape
    renderer = Renderer(cols, case.style, case.color, unicode=case.unicode)
    chafa = case.chafa((cols, renderer.rows((width, height))))
    return milliseconds([chafa.render, to_string(renderer)], frames)


def by_columns(footage: Footage) -> Iterator[list[str]]:
    yield ["Columns", *(f"{style} (microseconds a cell)" for style in STYLES)]
    frames = list(footage.restless(SIZES["720p"], 12))
    for cols in (100, 200, 500, 1000):
        cells = cols * Renderer(cols).rows(SIZES["720p"])
        costs = milliseconds([to_string(Renderer(cols, style)) for style in STYLES], frames)
        yield [str(cols), *(f"{1000 * cost / cells:.2f}" for cost in costs)]


def to_string(renderer: Renderer) -> Callable[[Array], str]:
    return lambda frame: renderer.render(frame).ansi()


def milliseconds(contenders: Sequence[Callable[[Array], object]], frames: list[Array]) -> Array:
    """Each one's CPU time for a frame: the best of several passes, taken in turns."""
    passes = []
    for draw in [*contenders] * PASSES:
        started = time.process_time()
        for frame in frames:
            draw(frame)
        passes.append(time.process_time() - started)
    best: Array = np.reshape(passes, (PASSES, -1)).min(axis=0) * 1000 / len(frames)
    return best
