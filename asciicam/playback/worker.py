"""Renders the newest frame on its own thread. Frames that arrive meanwhile are dropped."""

import threading
from dataclasses import replace
from time import monotonic
from typing import Any, NamedTuple, Protocol

from asciicam.arrays import Size
from asciicam.options import MAX_ROWS
from asciicam.playback.lookout import Lookout
from asciicam.playback.task import Draw, Rendered, Task
from asciicam.playback.understudy import Late, Understudy
from asciicam.render.renderer import Renderer
from asciicam.render.viewport import Viewport
from asciicam.sources.source import Frame, Source


class Client(Protocol):
    """Called on the worker's thread."""

    def stands_still(self) -> bool: ...

    def frame_period(self, frame: Frame) -> float: ...

    def on_progress(self, share: float) -> None: ...

    def on_rendered(self, rendered: Rendered) -> None: ...

    def on_failure(self, source: Source, error: Exception) -> None: ...


class _Submission(NamedTuple):
    source: Source
    frame: Frame
    generation: int


class _Outdated(Exception):
    """A slow frame is given up when the settings change, or the picture moves on."""


class RenderWorker:
    """One thread calls `run`. The other methods return at once."""

    def __init__(
        self,
        renderer: Renderer,
        client: Client,
        lookout: Lookout,
        understudy: Understudy,
        draw: Draw,
        max_fps: float | None,
    ) -> None:
        self.renderer = renderer  # the settings that are wanted
        self.boxed = renderer  # the same, with their box cut down to the area
        self.viewport = renderer.viewport
        self.area: Size = (0, 0)
        self.lock = threading.Condition()  # no frame is begun while it is held
        self._client = client
        self._lookout = lookout
        self._understudy = understudy
        self._draw = draw
        self._period = 1 / max_fps if max_fps else 0.0
        self._next_turn = 0.0  # when another frame may be drawn
        self._newest: _Submission | None = None
        self._last: Task | None = None
        self._new_frame = False
        self._new_settings = False
        self._closed = False

    def adjust(self, **settings: Any) -> None:
        """Change the renderer's settings, and redraw even if paused."""
        with self.lock:
            self.renderer = replace(self.renderer, **settings)
            cols = min(self.area[0], self.renderer.cols)
            rows = min(self.area[1], self.renderer.max_rows or MAX_ROWS)
            self.boxed = replace(self.renderer, cols=max(1, cols), max_rows=max(1, rows))
            self.redraw()

    def resize(self, area: Size) -> None:
        """Use as much of the renderer's box as fits in `area`. Nothing is drawn in an empty one."""
        with self.lock:
            if area != self.area:
                self.area = area
                self.adjust()

    def move(self, viewport: Viewport) -> None:
        with self.lock:
            if viewport != self.viewport:
                self.viewport = viewport
                self.redraw()

    def submit(self, source: Source, frame: Frame, generation: int) -> None:
        with self.lock:
            self._newest = _Submission(source, frame, generation)
            self._new_frame = True
            self.lock.notify()

    def clear(self) -> None:
        """Nothing is drawn again until there is another frame."""
        with self.lock:
            self._newest = None
            self.redraw()

    def redraw(self) -> None:
        with self.lock:
            self._new_settings = True
            self.lock.notify()

    def redraw_if_covered(self) -> None:
        """A picture that has come to a stand is drawn again, by the model that was asked for."""
        with self.lock:
            if self._understudy.covers_for and not self._understudy.is_trying and self._client.stands_still():
                self.redraw()

    def close(self) -> None:
        with self.lock:
            self._closed = True
            self.lock.notify()

    def run(self) -> None:
        """Until `close`."""
        while task := self._next_task():
            try:
                self._render(task)
            except _Outdated:
                pass
            except Late:
                self.redraw()
            except Exception as error:
                self._client.on_failure(task.source, error)

    def _next_task(self) -> Task | None:
        """Wait for something to draw. None once closed."""
        with self.lock:
            self.lock.wait_for(self._has_work)
            if self._period:
                self._wait_for_turn()
                self.lock.wait_for(self._has_work)
            if self._closed or self._newest is None:
                return None
            self._new_frame = False
            self._new_settings = False
            # With no frames to come, an exposure that was kept would never catch up with a new viewport.
            moved = self._last is not None and self._last.viewport != self.viewport
            afresh = self._is_sought() or (moved and self._client.stands_still())
            return Task(*self._newest, self.boxed, self.renderer.cols, self.viewport, afresh, None)

    def _wait_for_turn(self) -> None:
        """Newer frames may come meanwhile. What the user has asked for does not wait."""
        if not self.lock.wait_for(self._is_urgent, self._next_turn - monotonic()):
            late = monotonic() - self._next_turn > self._period
            self._next_turn = (monotonic() if late else self._next_turn) + self._period

    def _is_urgent(self) -> bool:
        return self._closed or self._new_settings or self._is_sought()

    def _is_sought(self) -> bool:
        return bool(self._last and self._newest and self._last.generation != self._newest.generation)

    def _has_work(self) -> bool:
        asked = (self._new_frame or self._new_settings) and self._newest is not None and min(self.area) > 0
        return asked or self._closed

    def _render(self, task: Task) -> None:
        redraw = self._last is not None and self._last.frame is task.frame
        # A step or a seek shows at once, and is then drawn again.
        cast = self._understudy.cast(task, self._client.stands_still() and (redraw or task.source.still))
        period = max(self._period, self._client.frame_period(task.frame))
        if cast.renderer.slow and self._understudy.can_wait:
            self._client.on_progress(0)
        started = monotonic()
        watched = self._lookout.see(cast)
        text = self._draw(watched, self._understudy.in_time(self._progress, period))
        seconds = monotonic() - started
        self._last = task
        self._client.on_rendered(
            Rendered(**vars(watched), text=text, seen=cast.renderer.seen, seconds=seconds, redraw=redraw)
        )
        self._understudy.drawn(watched, monotonic() - started, period)  # with the time that a call's drawing took
        self.redraw_if_covered()

    def _progress(self, share: float) -> None:
        if not share:
            return  # a fast network reports nothing else, and its frame is always worth finishing
        can_wait = self._understudy.can_wait
        if self._new_settings or self._closed or (can_wait and self._new_frame):
            raise _Outdated
        if can_wait:
            self._client.on_progress(share)
