"""Reading on another thread, so that decoding overlaps drawing and Ctrl-C works while a source blocks."""

import queue
import threading
from collections.abc import Generator
from contextlib import closing, suppress
from typing import TypeVar

Item = TypeVar("Item")


def read_ahead(items: Generator[Item, None, None], depth: int) -> Generator[Item, None, None]:
    """The same items, and the same error if there is one."""
    ready: queue.Queue[Item | Exception] = queue.Queue(depth)
    unwanted = threading.Event()

    def read() -> None:
        try:
            with closing(items):
                for item in items:
                    ready.put(item)
                    if unwanted.is_set():
                        return
            ready.put(StopIteration())
        except Exception as error:
            ready.put(error)

    threading.Thread(target=read, name="read-ahead", daemon=True).start()
    try:
        while not isinstance(item := ready.get(), Exception):
            yield item
    finally:
        unwanted.set()
        with suppress(queue.Empty):
            ready.get_nowait()  # the reader may be waiting for room
    if not isinstance(item, StopIteration):
        raise item
