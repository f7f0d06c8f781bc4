"""Work on another thread that may block for ever. An executor would not do: Python waits for its threads on leaving."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

WAKE_SECONDS = 0.1  # on Windows, Ctrl-C does not end a wait, and is noticed only after it

Result = TypeVar("Result")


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
