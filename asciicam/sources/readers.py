"""Ending a source's reads from any thread, without waiting for one that is blocked."""

import threading
from collections.abc import Callable

from asciicam.errors import AsciicamError
from asciicam.sources.base import Items


class Readers:
    """The reads of one source. FFmpeg and OpenCV crash if closed under a call, so a busy read ends itself."""

    def __init__(self, name: str, release: Callable[[], None] = lambda: None) -> None:
        """`release` frees what the reads share, once the source is closed and none is busy. It may be called again."""
        self.closed = False
        self._name = name
        self._release = release
        self._lock = threading.RLock()  # the garbage collector may end a forgotten read at any point
        self._idle: set[Items] = set()
        self._busy: set[Items] = set()

    def track(self, items: Items) -> Items:
        """The same items, until the source is closed."""
        if self.closed:
            raise AsciicamError(f"{self._name} is closed; open it again")
        try:
            while self._move(items, self._busy):
                item = next(items, None)
                if item is None or not self._move(items, self._idle):
                    return
                yield item
        finally:
            self._end(items)

    def close(self) -> None:
        with self._lock:
            self.closed = True
            while self._idle:
                self._idle.pop().close()
            if not self._busy:
                self._release()

    def _move(self, items: Items, state: set[Items]) -> bool:
        """False if the source is closed."""
        with self._lock:
            if self.closed:
                return False
            self._idle.discard(items)
            self._busy.discard(items)
            state.add(items)
            return True

    def _end(self, items: Items) -> None:
        self._move(items, self._busy)
        items.close()
        with self._lock:
            self._busy.discard(items)
            if self.closed and not self._busy:
                self._release()
