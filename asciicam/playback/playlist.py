"""Several inputs in order, opened in the background. One that fails is reported once, and passed over from then on."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from functools import partial
from typing import NamedTuple

from asciicam.errors import AsciicamError, UsageError, naming
from asciicam.sources.inputs import Input
from asciicam.sources.lists import ListByUrl
from asciicam.sources.opening import close_opened
from asciicam.sources.source import Source
from asciicam.threads import in_background

PATIENCE_SECONDS = 1.0  # an input that takes longer to open must not keep the keys waiting


class _Opening(NamedTuple):
    position: int
    source: Future[Source]


class Playlist:
    """Only one thread may use it."""

    def __init__(
        self,
        inputs: Sequence[Input],
        open_input: Callable[[Input], Source],
        report: Callable[[AsciicamError], object],
        loop: bool = False,
    ) -> None:
        self.inputs = inputs
        self.loop = loop
        self.position = 0
        self.failed: set[int] = set()  # positions
        self.on_opened: Callable[[], object] = lambda: None  # or failed to; called on any thread
        self._open_input = open_input
        self._report = report
        self._wanted = 0  # runs ahead of `position` while an input opens
        self._direction = 1
        self._begun = False  # an input has been taken
        self._opening: _Opening | None = None

    @property
    def opening(self) -> bool:
        return self._opening is not None

    @property
    def has_failed(self) -> bool:
        """The present input."""
        return self.position in self.failed

    @property
    def all_failed(self) -> bool:
        return len(self.failed) == len(self.inputs)

    def open(self) -> None:
        """Set about the input that is wanted, unless one is on its way."""
        if self._opening is None and not self.all_failed:
            self.position = self.position if self._begun else self._wanted
            input = self.inputs[self._wanted]
            opening = in_background(partial(self._open_input, input), "opening", here=input.needs_main_thread)
            self._opening = _Opening(self._wanted, opening)
            opening.add_done_callback(lambda _: self.on_opened())

    def wait(self) -> None:
        """Until an input is ready to be taken, or the one that is opening may stall or is slow, or all have failed."""
        self.open()
        while self._opening and not self.inputs[self._wanted].may_stall:
            try:
                if wait([self._opening.source], PATIENCE_SECONDS).done:
                    self._opening.source.result()
                return
            except AsciicamError:
                self.take()

    def take(self) -> Source | None:
        """The input to play from now on, if it has opened."""
        if self._opening is None or not self._opening.source.done():
            return None
        position, opening = self._opening
        self._opening = None
        try:
            source = opening.result()
        except UsageError:
            raise
        except ListByUrl as found:
            self._expand(position, found.entries)
            return None
        except AsciicamError as error:
            self._fail(position, self.inputs[position].name, error)
            if self._wanted != position:
                self.open()
            elif not (self.turn(self._direction) or (not self._begun and self.turn(-self._direction))):
                self._wanted = self.position
            return None
        if self._wanted != position:  # the user has gone further meanwhile
            source.close()
            self.open()
            return None
        self.position = position
        self._begun = True
        return source

    def turn(self, direction: int) -> bool:
        """To the next input that has not failed, forwards (1) or backwards (-1). False if there is none."""
        count = len(self.inputs)
        for distance in range(1, count + 1):
            candidate = self._wanted + direction * distance
            if self.loop:
                candidate %= count
            if 0 <= candidate < count and candidate not in self.failed:
                self._wanted = candidate
                self._direction = direction
                self.open()
                return True
        return False

    def pass_over(self, name: str, error: AsciicamError, begun: bool) -> None:
        """The present input has failed. If it had `begun`, the next follows, whichever way the user came to it."""
        self._fail(self.position, name, error)
        if self._opening is None:
            self.turn(1 if begun else self._direction)

    def close(self) -> None:
        if self._opening:
            self._opening.source.add_done_callback(close_opened)
            self._opening = None

    def _expand(self, position: int, entries: Sequence[Input]) -> None:
        """A list's entries take its place. Whoever comes to it backwards gets the last."""

        def moved(index: int) -> int:
            return index + len(entries) - 1 if index > position else index

        self.inputs = [*self.inputs[:position], *entries, *self.inputs[position + 1 :]]
        self.failed = set(map(moved, self.failed))
        self.position = moved(self.position)
        backwards = self._wanted == position and self._direction < 0
        self._wanted = position + len(entries) - 1 if backwards else moved(self._wanted)
        self.open()

    def _fail(self, position: int, name: str, error: AsciicamError) -> None:
        self.failed.add(position)
        self._report(AsciicamError(naming(name, str(error))) if len(self.inputs) > 1 else error)
