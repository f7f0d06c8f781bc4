"""Holding back the signals that ask us to stop, so that a write is never left half done."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Self

_STOP_NAMES = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK")  # the last is Ctrl-Break on Windows
STOP_SIGNALS = [number for number in signal.Signals if number.name in _STOP_NAMES]


def exit_status(number: int) -> int:
    """Of a program that this signal stopped, as shells report it."""
    return 128 + number


class SignalGuard:
    """Inside its `with` block it stands before the program's own handlers, and can make them wait."""

    def __init__(self) -> None:
        self._handlers: dict[int, Callable[[int, FrameType | None], object]] = {}
        self._holding = False
        self._held: list[int] = []

    def __enter__(self) -> Self:
        # Handlers run only on the main thread, so on any other there is nothing to guard against.
        if threading.current_thread() is threading.main_thread():
            for number in STOP_SIGNALS:
                if callable(handler := signal.getsignal(number)):
                    self._handlers[number] = handler
                    signal.signal(number, self._handle)
        return self

    def __exit__(self, *_: object) -> None:
        for number, handler in self._handlers.items():
            signal.signal(number, handler)
        self._pass_on()

    def hold(self) -> None:
        """Until the guard's block ends."""
        self._holding = True

    @contextmanager
    def holding(self) -> Iterator[None]:
        """For this block only, unless it fails."""
        self.hold()
        yield
        self._pass_on()

    def _handle(self, number: int, frame: FrameType | None) -> None:
        if self._holding:
            self._held.append(number)
        else:
            self._handlers[number](number, frame)

    def _pass_on(self) -> None:
        self._holding = False
        while self._held:
            self._handle(self._held.pop(0), None)
