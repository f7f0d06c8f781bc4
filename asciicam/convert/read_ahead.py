"""Reading on another thread, so that decoding overlaps drawing and Ctrl-C works while a source blocks."""

import queue
import threading
from collections.abc import Generator
from contextlib import closing, suppress
from typing import TypeVar

from asciicam.convert.background import WAKE_SECONDS

JOIN_SECONDS = 0.25  # enough to finish a frame; a reader that is stuck in a stream ends when it wakes

Item = TypeVar("Item")


def read_ahead(items: Generator[Item, None, None], depth: int) -> Generator[Item, None, None]:
    """The same items, and the same error if there is one. Up to `depth` of them wait to be taken."""
    ready: queue.Queue[Item | Exception] = queue.Queue(depth)
    cancelled = threading.Event()

    def read() -> None:
        try:
            with closing(items):
                for item in items:
                    ready.put(item)
                    if cancelled.is_set():
                        return
            ready.put(StopIteration())
        except Exception as error:
            ready.put(error)

    def take() -> Item | Exception:
        while True:
            with suppress(queue.Empty):
                return ready.get(timeout=WAKE_SECONDS)

    reader = threading.Thread(target=read, name="asciicam-read-ahead", daemon=True)
    reader.start()
    try:
        while not isinstance(item := take(), Exception):
            yield item
    finally:
        cancelled.set()
        with suppress(queue.Empty):
            ready.get_nowait()  # the reader may be waiting for room
        reader.join(JOIN_SECONDS)
    if not isinstance(item, StopIteration):
        raise item
