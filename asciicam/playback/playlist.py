"""Several inputs, in order. One that fails is reported once, and passed over from then on."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from asciicam.errors import AsciicamError, UsageError
from asciicam.sources.source import Notify, Source


class Opened(NamedTuple):
    position: int
    source: Source


class Playlist:
    def __init__(self, openers: Sequence[Callable[[], Source]], report: Notify, loop: bool = False) -> None:
        self.loop = loop
        self.failed: set[int] = set()  # positions
        self._openers = openers
        self._report = report

    def __len__(self) -> int:
        return len(self._openers)

    def following(self, position: int, direction: int) -> int | None:
        """The next that has not failed, forwards (1) or backwards (-1). None at the end."""
        for distance in range(1, len(self) + 1):
            candidate = position + direction * distance
            if self.loop:
                candidate %= len(self)
            if 0 <= candidate < len(self) and candidate not in self.failed:
                return candidate
        return None

    def open_from(self, position: int | None, direction: int) -> Opened | None:
        """The first that opens, beginning with that one. Blocks while they do."""
        while position is not None:
            try:
                return Opened(position, self._openers[position]())
            except UsageError:
                raise
            except AsciicamError as error:
                self.fail(position, str(error))
            position = self.following(position, direction)
        return None

    def fail(self, position: int, reason: str) -> None:
        self.failed.add(position)
        self._report(reason)
