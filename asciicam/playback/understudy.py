"""Which model draws a player's frame. The compact one stands in for another while that loads, or cannot keep up."""

import os
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from statistics import median_low
from time import monotonic, sleep
from typing import NamedTuple

from asciicam.errors import Notify
from asciicam.inference import devices
from asciicam.inference.batches import Progress
from asciicam.options import LINE_STYLES
from asciicam.playback.task import Task
from asciicam.render import catalogue
from asciicam.render.renderer import Renderer
from asciicam.threads import in_background

PAINTING_SECONDS = 0.2  # for the frame that was just drawn to reach the screen, before any loading begins
REHEARSALS = 3  # in the first, a GPU plans for the size of the batch
NETWORKS_SHARE = 0.75  # of a frame's period; the other steps need the rest
TIMED_FRAMES = 15  # it has fallen behind when half of the last so many were late
LONGEST_FRAME = 4  # periods; one that takes longer is given up


class Late(Exception):
    """The frame is to be drawn again, by the stand-in."""


class _Part(NamedTuple):
    """What decides whether a model keeps up."""

    model: str
    auto: bool
    style: str
    unicode: bool
    cols: int
    max_rows: int | None
    source: object


class Understudy:
    """The worker's thread calls `cast` before each frame, and `drawn` after it."""

    def __init__(self, auto: bool, notify: Notify, on_ready: Callable[[], object]) -> None:
        self.auto = auto  # InceptionV3 is wanted, but only on a GPU that keeps up
        self.covers_for: str | None = None  # a model that the user has asked for
        self.can_wait = False  # for the frame that was cast last
        self._notify = notify
        self._on_ready = on_ready
        self._part: _Part | None = None
        self._keeps_up: bool | None = None  # None until that has been tried
        self._trial: tuple[_Part, Future[bool]] | None = None  # under way
        self._loads = deque[float](maxlen=TIMED_FRAMES)  # each frame's time, in periods
        self._asked = self._renderer = Renderer()  # the task's, and the one in its place

    def cast(self, task: Task, stands_still: bool) -> Task:
        """With the model that is to draw it."""
        wanted = self._wanted(task.renderer)
        settings = task.renderer
        part = _Part(wanted, self.auto, settings.style, settings.unicode, settings.cols, settings.max_rows, task.source)
        if part != self._part:
            self._part = part
            self._loads.clear()
            is_heavy = catalogue.is_large(wanted) or settings.slow
            self._keeps_up = None if is_heavy else True
        self._take_verdict()
        self.can_wait = stands_still and not self.auto and not self._trial
        draws = self._keeps_up or self.can_wait
        self.covers_for = None if draws or self.auto else wanted
        model = wanted if draws else catalogue.COMPLETE
        if settings is not self._asked or model != os.fspath(self._renderer.model):
            self._asked = settings
            self._renderer = replace(settings, model=model)
        return replace(task, renderer=self._renderer)

    @property
    def is_trying(self) -> bool:
        return self._trial is not None

    def in_time(self, progress: Progress, period: float) -> Progress:
        """For the frame that was cast last: the same, but raising `Late` for one that would freeze the picture."""
        deadline = monotonic() + LONGEST_FRAME * period

        def watched(share: float) -> None:
            progress(share)
            if share and monotonic() > deadline and self._renderer.slow and not self.can_wait:
                self._fall_behind()
                raise Late

        return watched

    def drawn(self, task: Task, seconds: float, period: float) -> None:
        """Of the task that was cast. `period` is the time that a frame may take."""
        if self._keeps_up is None and not self._trial and (self.auto or self.covers_for):
            self._try(task, period)
        elif self._keeps_up and task.renderer.slow and not self.can_wait:
            self._loads.append(seconds / period)
            lost_its_gpu = self.auto and not _is_on_gpu(task.renderer)
            if lost_its_gpu or (len(self._loads) == TIMED_FRAMES and median_low(self._loads) > 1):
                self._fall_behind()

    def _wanted(self, settings: Renderer) -> str:
        if self.auto and settings.style in LINE_STYLES and not settings.unicode:
            return catalogue.ON_A_GPU
        return os.fspath(settings.model)

    def _try(self, task: Task, period: float) -> None:
        """On another thread, so that the picture goes on meanwhile."""
        part = self._part
        assert part
        renderer = replace(task.renderer, model=part.model)
        if self.auto and not _may_have_gpu(renderer):
            self._keeps_up = False
            return
        cols, rows = task.framing.grid
        needs_gpu = self.auto

        def rehearse() -> bool:
            sleep(PAINTING_SECONDS)
            return keeps_up(renderer, cols * rows, period, needs_gpu)

        outcome = in_background(rehearse, "rehearsal")
        self._trial = part, outcome
        outcome.add_done_callback(lambda _: self._on_ready())

    def _take_verdict(self) -> None:
        if self._trial is None or not self._trial[1].done():
            return
        (part, outcome), self._trial = self._trial, None
        if part == self._part:
            self._keeps_up = not (self.auto and outcome.exception()) and outcome.result()
            if not (self._keeps_up or self.auto):
                self._fall_behind()

    def _fall_behind(self) -> None:
        assert self._part
        self._keeps_up = False
        for notice in self._renderer.notices:  # such as why a GPU failed
            self._notify(notice)
        instead = f"{catalogue.COMPLETE} draws" if self.auto else "it draws only when you pause"
        self._notify(f"{Path(self._part.model).name} cannot keep up, so {instead}")


def keeps_up(renderer: Renderer, cells: int, period: float, needs_gpu: bool) -> bool:
    """Load its networks, and see whether they are quick enough for a busy frame of that many cells in each period."""
    if needs_gpu and not ((renderer.device == "gpu" or devices.has_gpu()) and _is_on_gpu(renderer)):
        return False
    if any(network.slow and network.placement.session.software for network in renderer.loaded_style.networks):
        return False  # one batch there takes many seconds, and holds up whatever else is on that adapter
    seconds = NETWORKS_SHARE * period
    return not renderer.slow or any(_rehearses_within(renderer, cells, seconds) for _ in range(REHEARSALS))


def _rehearses_within(renderer: Renderer, cells: int, seconds: float) -> bool:
    deadline = monotonic() + seconds

    def check(share: float) -> None:
        if monotonic() > deadline:
            raise Late

    with suppress(Late):
        for network in renderer.loaded_style.networks:
            network.rehearse(cells, check)
    return monotonic() <= deadline


def _may_have_gpu(renderer: Renderer) -> bool:
    return renderer.device == "gpu" or (renderer.device == "auto" and devices.has_gpu_extra())


def _is_on_gpu(renderer: Renderer) -> bool:
    return renderer.network is not None and renderer.network.on_gpu
