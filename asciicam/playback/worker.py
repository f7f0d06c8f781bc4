"""Renders the newest frame on its own thread. Frames that arrive meanwhile are dropped."""

import threading
from collections.abc import Callable
from dataclasses import replace
from time import monotonic
from typing import NamedTuple

from asciicam.arrays import Array, Size
from asciicam.render.frame import TextFrame
from asciicam.render.renderer import Renderer
from asciicam.sources.base import Frame


class Rendered(NamedTuple):
    text: TextFrame
    frame: Frame
    renderer: Renderer  # as used: with the column count that fitted
    seen: Array | None
    seconds: float
    jumps: int  # how often the source has jumped; frames with the same count are on one timeline


class _Outdated(Exception):
    """A slow frame is given up when the settings change."""


class RenderWorker:
    def __init__(self, on_rendered: Callable[[Rendered], None], on_progress: Callable[[float], None]) -> None:
        self._on_rendered, self._on_progress = on_rendered, on_progress
        self._changed = threading.Condition()
        self._frame: Frame | None = None
        self._settings: tuple[Renderer, Size] | None = None
        self._jumps = self._frame_jumps = 0
        self._waiting = self._afresh = self._closed = False

    def configure(self, renderer: Renderer, area: Size) -> None:
        """Draw with these settings, in as many of their columns as fit in `area`."""
        with self._changed:
            self._settings = renderer, area
            self._waiting = self._afresh = True
            self._changed.notify()

    def jump(self) -> None:
        self._jumps += 1

    def submit(self, frame: Frame) -> None:
        with self._changed:
            self._frame, self._frame_jumps, self._waiting = frame, self._jumps, True
            self._changed.notify()

    def close(self) -> None:
        with self._changed:
            self._closed = self._afresh = True
            self._changed.notify()

    def run(self) -> None:
        """The thread's work, until `close`."""
        renderer, drawn_jumps = None, 0
        while True:
            with self._changed:
                while not (self._closed or (self._waiting and self._frame and self._settings)):
                    self._changed.wait()
                if self._closed or not (self._frame and self._settings):
                    return
                frame, jumps, (wanted, area), afresh = (
                    self._frame,
                    self._frame_jumps,
                    self._settings,
                    self._afresh,
                )
                self._waiting = self._afresh = False
            cols = fitted_cols(wanted, frame.image.size, area)
            if afresh or jumps != drawn_jumps or renderer is None or renderer.cols != cols:
                renderer, drawn_jumps = replace(wanted, cols=cols), jumps
            if renderer.network.deep:
                self._on_progress(0)
            started = monotonic()
            try:
                text = renderer.render(frame.image, self._progress)
            except _Outdated:
                continue
            self._on_rendered(Rendered(text, frame, renderer, renderer.seen, monotonic() - started, jumps))

    def _progress(self, share: float) -> None:
        if share and self._afresh:
            raise _Outdated
        if share:
            self._on_progress(share)


def fitted_cols(renderer: Renderer, picture: Size, area: Size) -> int:
    """As many of the renderer's columns as let the picture's rows, once rounded, fit the area."""
    by_height = int((area[1] + 0.499) * renderer.cell_aspect * picture[0] / picture[1])
    return max(1, min(renderer.cols, area[0], by_height))
