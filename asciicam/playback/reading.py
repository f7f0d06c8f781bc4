"""One pass over a source, from a seek to the next."""

from asciicam.convert.tracks import in_step
from asciicam.sources.base import Frame, Sound, Source


class Reading:
    """Keeps the next item in hand until its time comes."""

    def __init__(self, source: Source, start: float, generation: int) -> None:
        self.generation = generation
        self.end = 0.0  # of everything taken so far
        self._items = in_step(source, start, sound=True)
        self._next: Frame | Sound | None = None

    def peek(self) -> Frame | Sound | None:
        """None at the end. Blocks while the source does."""
        if self._next is None:
            self._next = next(self._items, None)
        return self._next

    def take(self) -> None:
        """Go past the item that `peek` gave."""
        if isinstance(self._next, Frame):
            self.end = max(self.end, self._next.time + self._next.duration)
        elif isinstance(self._next, Sound):
            self.end = max(self.end, self._next.end)
        self._next = None

    def close(self) -> None:
        self._items.close()
