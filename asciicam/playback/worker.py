"""Renders the newest frame on its own thread. Frames that arrive meanwhile are dropped."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from time import monotonic
from typing import Any, NamedTuple

from asciicam.arrays import Array, Size
from asciicam.options import MAX_ROWS
from asciicam.render.renderer import Renderer
from asciicam.render.text.frame import TextFrame
from asciicam.render.viewport import framing
from asciicam.sources.source import Frame


class Rendered(NamedTuple):
    text: TextFrame
    frame: Frame
    generation: int  # frames of the same one are on one timeline
    renderer: Renderer  # as used: with the box that fitted
    seen: Array | None  # what the network saw
    seconds: float  # that it took
    redraw: bool  # the same frame as last time, in other settings


class _Outdated(Exception):
    """A slow frame is given up when the settings change."""


class RenderWorker:
    """One thread calls `run`, and with it the callbacks. The other methods return at once."""

    def __init__(
        self,
        renderer: Renderer,
        on_rendered: Callable[[Rendered], None],
        on_progress: Callable[[float], None],
        max_fps: float | None = None,
    ) -> None:
        self.renderer = renderer  # the settings that are wanted
        self.area: Size = (0, 0)
        self._on_rendered = on_rendered
        self._on_progress = on_progress
        self._changed = threading.Condition()
        self._period = 1 / max_fps if max_fps else 0.0
        self._next_turn = 0.0  # when another frame may be drawn
        self._newest: tuple[Frame, int] | None = None  # with its generation
        self._last: Rendered | None = None
        self._new_frame = False
        self._new_settings = False
        self._closed = False

    @property
    def boxed(self) -> Renderer:
        """The wanted settings, with their box cut down to the area."""
        cols, rows = self.area
        cols = min(cols, self.renderer.cols)
        rows = min(rows, self.renderer.max_rows or MAX_ROWS)
        return replace(self.renderer, cols=max(1, cols), max_rows=max(1, rows))

    @property
    def fitted_cols(self) -> int:
        """The column count that the present settings lead to."""
        return framing(self.boxed, self._last.frame.image.size).grid[0] if self._last else self.boxed.cols

    def adjust(self, **settings: Any) -> None:
        """Change the renderer's settings, and redraw even if paused."""
        with self._changed:
            self.renderer = replace(self.renderer, **settings)
            self._new_settings = True
            self._changed.notify()

    def resize(self, area: Size) -> None:
        """Use as much of the renderer's box as fits in `area`. Nothing is drawn in an empty one."""
        with self._changed:
            if area != self.area:
                self.area = area
                self._new_settings = True
                self._changed.notify()

    @contextmanager
    def together(self) -> Iterator[None]:
        """No frame is begun between the changes that are made in its block."""
        with self._changed:
            yield

    def submit(self, frame: Frame, generation: int) -> None:
        with self._changed:
            self._newest = (frame, generation)
            self._new_frame = True
            self._changed.notify()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify()

    def run(self) -> None:
        """Until `close`."""
        while job := self._next_job():
            with suppress(_Outdated):
                self._render(*job)

    def _next_job(self) -> tuple[Renderer, Frame, int] | None:
        """Wait for something to draw. None once closed."""
        with self._changed:
            self._changed.wait_for(lambda: self._closed or self._has_work())
            if self._period:
                self._wait_for_turn()
            if self._closed or self._newest is None:
                return None
            frame, generation = self._newest
            last = self._last
            # A new renderer remembers no frame, which is right after a seek too.
            if self._new_settings or last is None or last.generation != generation:
                renderer = self.boxed
            else:
                renderer = last.renderer
            self._new_frame = False
            self._new_settings = False
            return renderer, frame, generation

    def _wait_for_turn(self) -> None:
        """Newer frames may come meanwhile. What the user has asked for does not wait."""
        if not self._changed.wait_for(self._is_urgent, self._next_turn - monotonic()):
            late = monotonic() - self._next_turn > self._period
            self._next_turn = (monotonic() if late else self._next_turn) + self._period

    def _is_urgent(self) -> bool:
        sought = self._last is not None and self._newest is not None and self._last.generation != self._newest[1]
        return self._closed or self._new_settings or sought

    def _has_work(self) -> bool:
        return (self._new_frame or self._new_settings) and self._newest is not None and min(self.area) > 0

    def _render(self, renderer: Renderer, frame: Frame, generation: int) -> None:
        if renderer.slow:
            self._on_progress(0)
        started = monotonic()
        text = renderer.render(frame.image, self._progress)
        redraw = self._last is not None and self._last.frame is frame
        self._last = Rendered(text, frame, generation, renderer, renderer.seen, monotonic() - started, redraw)
        self._on_rendered(self._last)

    def _progress(self, share: float) -> None:
        if not share:
            return  # a fast network reports nothing else, and its frame is always worth finishing
        if self._new_settings or self._closed:
            raise _Outdated
        self._on_progress(share)
