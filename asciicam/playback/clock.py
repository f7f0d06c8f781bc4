"""Where playback is, in the source's time."""

import itertools
import math
import threading
from collections.abc import Callable
from time import monotonic

_GENERATIONS = itertools.count(1)  # shared, so that no two inputs of a list have the same

# All in seconds.
TOLERANCE = 0.001  # a shorter wait is not worth sleeping for
LONGEST_SLEEP = 0.25  # the sound card may steer the clock meanwhile
LATE = 0.25  # a frame this far behind the clock counts as late
CATCH_UP = 1.0  # how long late frames may rush by before the clock goes back to them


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


class Pace:
    """Of one generation."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._late_since: float | None = None

    def seconds_to(self, time: float) -> float:
        """To sleep, on the wall clock, on the way to that time in the source."""
        remaining = time - self._clock.time
        if remaining <= TOLERANCE:
            return 0
        return min(remaining / self._clock.rate, LONGEST_SLEEP) if self._clock.rate else math.inf

    def keep_up_with(self, frame_time: float, speed: float, recorded: bool) -> None:
        """Late frames rush by. If that does not catch up, the clock goes back to them."""
        lateness = (self._clock.time - frame_time) / speed
        if lateness < LATE:
            self._late_since = None
            return
        if self._late_since is None:
            self._late_since = self._clock.now()
        # After a stall, a live stream skips what was missed, and a recorded one goes on where it stopped.
        stalled = recorded and lateness > CATCH_UP
        if stalled or self._clock.now() - self._late_since > CATCH_UP:
            self._clock.set_time(frame_time)
            self._late_since = None
