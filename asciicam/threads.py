"""Work on another thread that may block for ever. An executor would not do: Python waits for its threads on leaving."""

import queue
import threading
from collections.abc import Callable, Generator
from concurrent.futures import Future, wait
from contextlib import closing, suppress
from typing import TypeVar

WAKE_SECONDS = 0.1  # on Windows, Ctrl-C does not end a wait, and is noticed only after it

Result = TypeVar("Result")

JOIN_SECONDS = 0.25  # enough to finish a frame; a reader that is stuck in a stream ends when it wakes

Item = TypeVar("Item")


def in_background(work: Callable[[], Result], name: str) -> Future[Result]:
    outcome: Future[Result] = Future()
    threading.Thread(target=settle, args=[outcome, work], name=f"asciicam-{name}", daemon=True).start()
    return outcome


def awaited(outcome: Future[Result]) -> Result:
    while not wait([outcome], WAKE_SECONDS).done:
        pass
    return outcome.result()


def settle(outcome: Future[Result], work: Callable[[], Result]) -> None:
    try:
        outcome.set_result(work())
    except Exception as error:
        outcome.set_exception(error)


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
