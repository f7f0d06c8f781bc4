"""Drawing several frames at once, on a thread each, with the very result of drawing them one by one."""

import os
import threading
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from asciicam.closable import Closable
from asciicam.convert.timeline import End, Shot, Shots
from asciicam.inference.batches import Progress, unheard
from asciicam.outputs.writer import Writer
from asciicam.render.renderer import Renderer
from asciicam.render.text.frame import TextFrame
from asciicam.sources.source import Sound

MAX_THREADS = 16  # each holds a decoded frame
# A grid gets a thread for each one of this width that it holds. With less to do, threads only pass Python's lock about.
ONE_THREADS_COLS = 70


class Drawn(NamedTuple):
    text: TextFrame
    payload: Any  # what the writer has prepared of it, if it could yet


class Pending(NamedTuple):
    shot: Shot
    result: Callable[[Progress], Drawn]  # waits for the drawing, or does it


class Place:
    """A frame's place in the queue. It goes through each step only after the frame ahead of it."""

    def __init__(self, ahead: Place | None) -> None:
        self._ahead = ahead
        self._moved = threading.Condition()
        self._steps: set[str] = set()
        self._left = False

    @contextmanager
    def turn(self, step: str) -> Iterator[None]:
        if self._ahead:
            self._ahead._wait(step)
        yield
        with self._moved:
            self._steps.add(step)
            self._moved.notify()

    def leave(self) -> None:
        """Through all the steps that it skipped, or did not reach."""
        if self._ahead:
            self._ahead._wait(None)
        self._ahead = None
        with self._moved:
            self._left = True
            self._moved.notify()

    def _wait(self, step: str | None) -> None:
        with self._moved:
            self._moved.wait_for(lambda: self._left or step in self._steps)


class Pool(Closable):
    def __init__(self, renderer: Renderer, writer: Writer) -> None:
        self.threads = max(1, min(cores(), MAX_THREADS, int((renderer.cols / ONE_THREADS_COLS) ** 2)))
        self._renderer = renderer
        self._writer = writer
        self._executor = ThreadPoolExecutor(self.threads, "asciicam-drawing")
        self._picture: TextFrame  # the last one drawn, for a shot that repeats it
        self._closed = False

    def close(self) -> None:
        # Not `cancel_futures`: a frame that never ran would keep its place, and the one behind it would wait for ever.
        self._closed = True
        self._executor.shutdown()

    def begin(self, items: Shots, worthwhile: bool) -> Generator[Pending | Sound | End]:
        """Sets about each shot as it passes, if that is `worthwhile`. Otherwise it is drawn when it is asked for."""
        place = None
        with closing(items):
            for item in items:
                if not isinstance(item, Shot):
                    yield item
                    continue
                place = Place(place)
                draw = partial(self._draw, item, place)
                yield Pending(item, self._submit(draw) if worthwhile else draw)

    def _submit(self, draw: Callable[[Progress], Drawn]) -> Callable[[Progress], Drawn]:
        future = self._executor.submit(draw, unheard)
        return lambda _: future.result()

    def _draw(self, shot: Shot, place: Place, progress: Progress) -> Drawn:
        try:
            if self._closed:
                raise CancelledError
            picture = None if shot.repeat else self._renderer.render(shot, progress, place.turn)
            with place.turn("repeat"):
                picture = picture or self._picture
                self._picture = picture
        finally:
            place.leave()
        text = replace(picture, caption=shot.caption)
        return Drawn(text, self._writer.prepare(text) if self._writer.frames else None)


def cores() -> int:
    """Those that this process may use."""
    return os.process_cpu_count() or 1
