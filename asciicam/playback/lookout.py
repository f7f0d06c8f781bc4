"""Finds the people in a player's frames, once for all that draw them. It plays on while the networks are fetched."""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from asciicam.errors import NoNetworks, Notify
from asciicam.playback.task import Task
from asciicam.threads import spawn

if TYPE_CHECKING:
    from asciicam.render.subject import Subject

CLEAN_UP_SECONDS = 1  # for a fetch that is given up


class _GivenUp(Exception):
    pass


class Lookout:
    """The worker's thread calls `see`."""

    def __init__(self, notify: Notify) -> None:
        self.fetched: float | None = None  # the share, while that goes on
        self.on_ready: Callable[[], object] = lambda: None  # on any thread, as is the next
        self.on_failure: Callable[[NoNetworks], object] = lambda error: notify(str(error))
        self._notify = notify
        self._subject: Subject | None = None
        self._timeline: object = None
        self._fetcher: threading.Thread | None = None
        self._failed_for: tuple[bool, bool] | None = None  # turning either option on or off tries again
        self._closed = False

    def see(self, task: Task) -> Task:
        """With its people, and the viewport that frames them. Nobody is there until the networks are."""
        settings = task.renderer
        wanted = settings.follow, settings.cutout
        if self._failed_for != wanted:
            self._failed_for = None
        if not settings.watches_people:
            self._timeline = None
            return task
        from asciicam.people.watcher import NOBODY

        try:
            if subject := self._subject_for(task, wanted):
                return task.showing(*subject.find(task.frame.image, task.frame.time, settings, task.viewport))
        except NoNetworks as error:
            self._fail(error, wanted)
        return task.showing(NOBODY, task.viewport)

    def close(self) -> None:
        self._closed = True
        if self._fetcher:
            self._fetcher.join(CLEAN_UP_SECONDS)

    def _subject_for(self, task: Task, wanted: tuple[bool, bool]) -> "Subject | None":
        from asciicam.people import download
        from asciicam.render.subject import Subject

        if self.fetched is not None or self._failed_for:
            return None
        if self._subject is None and download.missing():
            self.fetched = 0
            self._fetcher = spawn(lambda: self._fetch(wanted), "fetch")
            return None
        self._subject = self._subject or Subject()
        if self._timeline != (task.source, task.generation):
            self._timeline = task.source, task.generation
            self._subject.reset()
        return self._subject

    def _fetch(self, wanted: tuple[bool, bool]) -> None:
        from asciicam.people import download

        try:
            download.ensure(self._notify, self._progress)
        except NoNetworks as error:
            self._fail(error, wanted)
        except _GivenUp:
            pass
        finally:
            self.fetched = None
            self.on_ready()

    def _progress(self, share: float) -> None:
        if self._closed:
            raise _GivenUp
        self.fetched = share

    def _fail(self, error: NoNetworks, wanted: tuple[bool, bool]) -> None:
        self._subject = None
        self._failed_for = wanted
        self.on_failure(error)
