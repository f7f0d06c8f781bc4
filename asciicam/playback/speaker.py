"""Sound output, which steers the clock that the picture follows."""

import threading
from collections import deque
from collections.abc import Callable, Generator
from typing import TypeAlias

import numpy as np

from asciicam.arrays import Array
from asciicam.playback.clock import Clock
from asciicam.sources.base import SAMPLE_RATE, Sound

PERIOD, PERIODS = 0.02, 3  # the device's buffer
STEERING = 0.1  # share of the clock's error removed each period, which evens out the callbacks' jitter
LOST = 0.15  # seconds from the clock at which sound stops steering it, and catches up instead
GAP = 0.03  # a jump in the sound's own timestamps

# Starts a device that calls `fill(count)` for samples, and returns the seconds until they are heard.
# Raises OSError if there is none.
OutputDevice: TypeAlias = Callable[[Callable[[int], Array]], float]
_SILENCE = np.zeros((0, 2), np.int16)


class Speaker:
    def __init__(self, clock: Clock, device: OutputDevice) -> None:
        self.muted = False
        self._clock, self._lock = clock, threading.Lock()
        self._queue: deque[Sound] = deque()
        self._ready = _SILENCE  # taken from the queue, and stretched to the clock's rate
        self._rate = 0.0  # of the unbroken flow that is playing; 0 if there is none
        self._next_heard = self._next_queued = self._latency = 0.0
        self._stretch: Callable[[Array], Array] = np.asarray
        self._latency = device(self.fill)

    def add(self, sound: Sound) -> None:
        with self._lock:
            self._queue.append(sound)

    def clear(self) -> None:
        with self._lock:
            self._queue.clear()
            self._rate = 0

    def fill(self, count: int) -> Array:
        """The next samples. Called on the device's thread."""
        samples = np.zeros((count, 2), np.int16)
        with self._lock:
            rate = self._clock.rate
            due = self._clock.time + self._latency * rate
            if rate != self._rate or abs(self._next_heard - due) > LOST * rate:
                self._rate = 0
            if not rate or not (self._rate or self._start_flow(due, rate)):
                return samples
            self._clock.nudge(STEERING * (self._next_heard - due))
            while len(self._ready) < count and self._queue and abs(self._queue[0].time - self._next_queued) < GAP:
                sound = self._queue.popleft()
                self._next_queued += len(sound.samples) / SAMPLE_RATE
                self._ready = np.concatenate([self._ready, self._stretch(sound.samples)])
            playing, self._ready = self._ready[:count], self._ready[count:]
            self._next_heard += count * rate / SAMPLE_RATE
            if len(playing) < count:
                self._rate = 0
        samples[: len(playing)] = 0 if self.muted else playing
        return samples

    def _start_flow(self, due: float, rate: float) -> bool:
        """Line the queue up with the clock, to the sample. False if nothing is due yet."""
        while self._queue and self._queue[0].end <= due:
            self._queue.popleft()
        if not self._queue or self._queue[0].time > due + LOST * rate:
            return False
        first = self._queue[0]
        late = round((due - first.time) * SAMPLE_RATE)
        self._queue[0] = Sound(
            np.pad(first.samples, ((max(0, -late), 0), (0, 0)))[max(0, min(late, len(first.samples) - 1)) :],
            due,
        )
        self._ready, self._rate, self._next_heard, self._next_queued = _SILENCE, rate, due, due
        if rate == 1:
            self._stretch = np.asarray
        else:
            from asciicam.playback.tempo import Tempo

            self._stretch = Tempo(rate).stretch
        return True


_devices: list[object] = []  # a device stops when it is collected


def system_device(fill: Callable[[int], Array]) -> float:
    import miniaudio

    def feed() -> Generator[bytes, int, None]:
        count = yield b""
        while True:
            count = yield fill(count).tobytes()

    real = [backend for backend in miniaudio.Backend if backend is not miniaudio.Backend.NULL]
    next(samples := feed())
    try:
        device = miniaudio.PlaybackDevice(
            sample_rate=SAMPLE_RATE,
            buffersize_msec=round(1000 * PERIOD),
            callback_periods=PERIODS,
            backends=real,
            app_name="asciicam",
        )
        device.start(samples)
    except miniaudio.MiniaudioError as error:
        raise OSError(error) from None
    _devices.append(device)
    return PERIOD * (PERIODS - 1)
