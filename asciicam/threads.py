"""Work on another thread that may block for ever. An executor would not do: Python waits for its threads on leaving."""

import queue
import threading
from collections.abc import Callable, Generator
from concurrent.futures import Future, wait
from contextlib import closing, suppress

WAKE_SECONDS = 0.1  # on Windows, Ctrl-C does not end a wait, and is noticed only after it
JOIN_SECONDS = 0.25  # enough to finish a frame; a thread that is stuck in a camera or a stream ends when it wakes


def spawn(work: Callable[[], object], name: str) -> threading.Thread:
    thread = threading.Thread(target=work, name=f"asciicam-{name}", daemon=True)
    thread.start()
    return thread


def in_background[Result](work: Callable[[], Result], name: str, here: bool = False) -> Future[Result]:
    """With `here`, the work is done on this thread after all."""
    outcome: Future[Result] = Future()

    def settle() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    if here:
        settle()
    else:
        spawn(settle, name)
    return outcome


def awaited[Result](outcome: Future[Result]) -> Result:
    while not wait([outcome], WAKE_SECONDS).done:
        pass
    return outcome.result()


def off_main_thread[Result](work: Callable[[], Result], name: str) -> Future[Result]:
    """For work that blocks in native code. Ctrl-C comes only to the main thread, so any other does the work itself."""
    return in_background(work, name, here=threading.current_thread() is not threading.main_thread())


def read_ahead[Result](items: Generator[Result], depth: int) -> Generator[Result]:
    """The same items and error, read on another thread, so that Ctrl-C works while they block.

    Up to `depth` of them wait to be taken.
    """
    ready: queue.Queue[Result] = queue.Queue(depth)
    failures: list[Exception] = []

    def read() -> None:
        try:
            with closing(items):
                for item in items:
                    ready.put(item)
        except Exception as error:
            failures.append(error)
        finally:
            ready.shutdown()

    reader = spawn(read, "read-ahead")
    try:
        with suppress(queue.ShutDown):
            while True:
                with suppress(queue.Empty):
                    yield ready.get(timeout=WAKE_SECONDS)
    finally:
        ready.shutdown(immediate=True)  # the reader may be waiting for room
        reader.join(JOIN_SECONDS)
    if failures:
        raise failures[0]
