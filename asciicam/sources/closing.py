"""Ending a source's reads from any thread, without waiting for one that is blocked."""

import threading
from abc import abstractmethod
from collections.abc import Callable, Generator
from typing import Any

from asciicam.errors import AsciicamError, Notify
from asciicam.sources.source import Items, Source

type Read[Item] = Generator[Item]


class Reads:
    """The reads of one source. FFmpeg and OpenCV crash if closed under a call, so a busy read ends itself."""

    def __init__(self, name: str, release: Callable[[], None] = lambda: None) -> None:
        """`release` frees what the reads share, once the source is closed and none is busy. It may be called again."""
        self.closed = False
        self._name = name
        self._release = release
        self._lock = threading.RLock()  # the garbage collector may end a forgotten read at any point
        self._busy: dict[Read[Any], bool] = {}  # every read, and whether it is at work on an item

    def track[Item](self, items: Read[Item]) -> Read[Item]:
        """The same items, until the source is closed."""
        if self.closed:
            raise AsciicamError(f"{self._name} is closed; open it again")
        try:
            while self._mark(items, busy=True):
                item = next(items, None)
                if item is None or not self._mark(items, busy=False):
                    return
                yield item
        finally:
            self._end(items)

    def close(self) -> None:
        with self._lock:
            self.closed = True
            for items in [items for items, busy in self._busy.copy().items() if not busy]:
                self._end(items)
            if not self._busy:
                self._release()

    def _mark(self, items: Read[Any], busy: bool) -> bool:
        """False if the source is closed."""
        with self._lock:
            if not self.closed:
                self._busy[items] = busy
            return not self.closed

    def _end(self, items: Read[Any]) -> None:
        if self._mark(items, busy=True):
            items.close()  # outside the lock, as a camera or a stream may take its time
        with self._lock:
            items.close()
            self._busy.pop(items, None)
            if self.closed and not self._busy:
                self._release()


class ReleasingSource(Source):
    """A source that holds something, and lets go of it once it is closed and no read is busy."""

    def __init__(self, name: str, notify: Notify, release: Callable[[], None] = lambda: None) -> None:
        self.name = name
        self._notify = notify
        self._reads = Reads(name, release)

    def read(self, start: float = 0.0, sound: bool = False) -> Items:
        return self._reads.track(self._read(start, sound))

    def close(self) -> None:
        self._reads.close()

    @abstractmethod
    def _read(self, start: float, sound: bool) -> Items: ...
