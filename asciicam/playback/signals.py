"""The signals that ask us to stop."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, or a signal that asks the same."""

    def __init__(self, number: int) -> None:
        self.status = 128 + number


class Interruptions:
    """Turns those signals into `Interrupted`, from the moment that it is made."""

    def __init__(self) -> None:
        self._held_back: list[int] | None = None
        for number in STOP_SIGNALS:
            signal.signal(number, self._handle)

    @contextmanager
    def postponed(self) -> Iterator[None]:
        """For writing that must not be left half done."""
        arrived: list[int] = []
        self._held_back = arrived
        try:
            yield
        finally:
            self._held_back = None
        if arrived:
            raise Interrupted(arrived[0])

    def ignore(self) -> None:
        self._held_back = []

    def _handle(self, number: int, _: object) -> None:
        if self._held_back is None:
            raise Interrupted(number)
        self._held_back.append(number)
