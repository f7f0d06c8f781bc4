"""Work on another thread that may block for ever. An executor would not do: Python waits for its threads on leaving."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

Result = TypeVar("Result")


def in_background(work: Callable[[], Result], name: str) -> Future[Result]:
    outcome: Future[Result] = Future()
    threading.Thread(target=settle, args=[outcome, work], name=f"asciicam-{name}", daemon=True).start()
    return outcome


def settle(outcome: Future[Result], work: Callable[[], Result]) -> None:
    try:
        outcome.set_result(work())
    except Exception as error:
        outcome.set_exception(error)
