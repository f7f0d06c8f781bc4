"""How long to wait for an item's time, and what to do when frames come late."""

import math

from asciicam.playback.clock import Clock

# All in seconds.
TOLERANCE = 0.001  # a shorter wait is not worth sleeping for
LONGEST_SLEEP = 0.25  # the sound card may steer the clock meanwhile
LATE = 0.25  # a frame this far behind the clock counts as late
CATCH_UP = 1.0  # how long late frames may rush by before the clock goes back to them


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
