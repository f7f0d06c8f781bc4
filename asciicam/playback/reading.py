"""One pass over a source, from a seek to the next."""

import math
from contextlib import closing

from asciicam.sources.source import MAX_WAITING_SOUND, TICK, Frame, Items, Sound, Source, in_step


class Reading:
    """Keeps the next item in hand until its time comes."""

    def __init__(self, source: Source, start: float, generation: int, stop: float = math.inf) -> None:
        self.generation = generation
        self.end = 0.0  # of everything taken so far
        self._stop = stop
        self._items = self._until_stop(in_step(source, start, sound=True))
        self._next: Frame | Sound | None = None

    def peek(self) -> Frame | Sound | None:
        """None at the end. Blocks while the source does."""
        if self._next is None:
            self._next = next(self._items, None)
        return self._next

    def take(self) -> None:
        """Go past the item that `peek` gave."""
        if isinstance(self._next, Frame):
            self.end = max(self.end, min(self._next.time + self._next.duration, self._stop))
        elif isinstance(self._next, Sound):
            self.end = max(self.end, self._next.end)
        self._next = None

    def close(self) -> None:
        self._items.close()

    def _until_stop(self, items: Items) -> Items:
        """Never without a frame."""
        has_frame = False
        with closing(items):
            for item in items:
                if isinstance(item, Sound) and item.time < self._stop:
                    yield item.until(self._stop)
                elif isinstance(item, Frame) and (item.time < self._stop - TICK or not has_frame):
                    has_frame = True
                    yield item
                elif has_frame and (isinstance(item, Frame) or item.time > self._stop + MAX_WAITING_SOUND):
                    self.end = self._stop
                    return
