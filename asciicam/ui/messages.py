"""What the viewer tells the user. No Textual here."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

from asciicam.errors import safe_to_show

SHOWN_SECONDS = 4
HURRIED_SECONDS = 2.5  # while another waits
MAX_WAITING = 20  # a long list may fail faster than anyone reads


class Messages:
    """Each has its turn. May be used from any thread, and before the viewer exists."""

    def __init__(self) -> None:
        self.kept: list[str] = []
        self.on_change: Callable[[], None] = lambda: None
        self._queue: list[str] = []
        self._since: float | None = None  # when the first of them came on show
        self._answerer: threading.Thread | None = None
        self._lock = threading.RLock()

    @property
    def current(self) -> str:
        """Empty if there is nothing to show. A message's time runs from when it is first given here."""
        with self._lock:
            seconds = HURRIED_SECONDS if len(self._queue) > 1 else SHOWN_SECONDS
            if self._since is not None and monotonic() > self._since + seconds:
                self._dismiss()
            if self._queue and self._since is None:
                self._since = monotonic()
            return self._queue[0] if self._queue else ""

    def say(self, message: str) -> None:
        """Show it for a while."""
        text = safe_to_show(message)
        with self._lock:
            if threading.current_thread() is self._answerer:
                self._queue.insert(0, text)
                self._since = None
            elif self._queue == [text]:
                self._since = None  # it is still so
            elif text not in self._queue and len(self._queue) <= MAX_WAITING:
                self._queue.append(text)
        self.on_change()

    def keep(self, message: str) -> None:
        """Also keep it, to be repeated after the viewer has gone: the names of saved files, and damage."""
        if message not in self.kept:
            self.kept.append(message)
        self.say(message)

    @contextmanager
    def answering(self) -> Iterator[None]:
        """For a key. It clears away the message on show, and what is said to it goes before those that wait."""
        self._dismiss()
        self._answerer = threading.current_thread()
        try:
            yield
        finally:
            self._answerer = None

    def _dismiss(self) -> None:
        with self._lock:
            if self._since is not None:
                del self._queue[0]
                self._since = None
