"""Where playback is, in the source's time."""

import threading
from time import monotonic


class Clock:
    """Runs by the wall clock, and is steered by the sound card while that plays."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._time, self._since = 0.0, monotonic()
        self.rate = 0.0  # seconds of the source per second; 0 while it stands still

    @property
    def time(self) -> float:
        with self._lock:
            return self._time + (monotonic() - self._since) * self.rate

    def set(self, time: float | None = None, rate: float | None = None) -> None:
        with self._lock:
            now = monotonic()
            self._time = self._time + (now - self._since) * self.rate if time is None else time
            self._since, self.rate = now, self.rate if rate is None else rate

    def nudge(self, seconds: float) -> None:
        with self._lock:
            self._time += seconds
