"""Where playback is, in the source's time."""

import itertools
import threading
from collections.abc import Callable
from time import monotonic

_GENERATIONS = itertools.count(1)  # shared, so that what outlasts a player can tell its frames from the next one's


class Clock:
    """Runs by the wall clock, and is steered by the sound card while that plays."""

    def __init__(self, now: Callable[[], float] = monotonic) -> None:
        self.now = now  # the wall clock
        self.rate = 0.0  # seconds of the source per second; 0 while it stands still
        self.generation = 0  # rises with each jump; frames and sound that were read before the last one are stale
        self._time = 0.0
        self._measured_at = now()
        self._lock = threading.RLock()  # a signal's handler may come between any two lines

    @property
    def time(self) -> float:
        with self._lock:
            return self._time + (self.now() - self._measured_at) * self.rate

    def jump(self, time: float) -> None:
        """Stand still at `time`, and begin a new generation."""
        with self._lock:
            self.rate = 0
            self.generation = next(_GENERATIONS)
            self.set_time(time)

    def set_time(self, time: float) -> None:
        with self._lock:
            self._time = time
            self._measured_at = self.now()

    def set_rate(self, rate: float) -> None:
        with self._lock:
            self.set_time(self.time)
            self.rate = rate

    def nudge(self, seconds: float) -> None:
        """A small correction, which a clock that has just been stopped no longer needs."""
        with self._lock:
            if self.rate:
                self._time += seconds
