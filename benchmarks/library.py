"""`Renderer`, from an RGB frame to a finished string."""

import itertools
import time
from collections.abc import Callable, Iterator

from asciicam import Renderer
from asciicam.arrays import Array
from asciicam.options import Style
from benchmarks.chafa import Chafa
from benchmarks.footage import Footage

STYLES: tuple[Style, ...] = ("lines", "shaded")
SIZES = {"480p": (640, 480), "720p": (1280, 720)}


def beside_chafa(footage: Footage) -> Iterator[list[str]]:
    yield [
        "Frames",
        "Columns",
        "Colour",
        "libchafa CPU, wall (ms)",
        "Lines",
        "Shaded",
        "Lines, worst case",
        "Shaded, worst case",
    ]
    for name, size in SIZES.items():
        moving, restless = list(footage.frames(size, 90)), list(footage.restless(size, 90))
        for cols, colour in itertools.product((100, 200), (False, True)):
            row = [name, str(cols), "yes" if colour else "no"]
            for frames in (moving, restless):
                cpu, wall = _milliseconds(Chafa((cols, Renderer(cols).rows(size)), colour).render, frames)
                row += [f"{cpu:.1f}, {wall:.1f}"] if frames is moving else []
                for style in STYLES:
                    ours = _milliseconds(_to_string(Renderer(cols, style, "truecolor" if colour else "none")), frames)
                    row.append(f"{ours[0] / cpu:.2f}, {ours[1] / wall:.2f}")
            yield row


def by_columns(footage: Footage) -> Iterator[list[str]]:
    yield ["Columns", "Lines (microseconds a cell)", "Shaded"]
    frames = list(footage.restless(SIZES["720p"], 12))
    for cols in (100, 200, 500, 1000):
        cells = cols * Renderer(cols).rows(SIZES["720p"])
        costs = (_milliseconds(_to_string(Renderer(cols, style)), frames)[0] for style in STYLES)
        yield [str(cols), *(f"{1000 * cost / cells:.2f}" for cost in costs)]


def _to_string(renderer: Renderer) -> Callable[[Array], str]:
    return lambda frame: renderer.render(frame).ansi()


def _milliseconds(draw: Callable[[Array], object], frames: list[Array]) -> tuple[float, float]:
    """CPU and wall time for a frame, each the best of three passes."""
    passes = []
    for _ in range(3):
        cpu, wall = time.process_time(), time.perf_counter()
        for frame in frames:
            draw(frame)
        passes.append((time.process_time() - cpu, time.perf_counter() - wall))
    return 1000 * min(cpu for cpu, _ in passes) / len(frames), 1000 * min(wall for _, wall in passes) / len(frames)
