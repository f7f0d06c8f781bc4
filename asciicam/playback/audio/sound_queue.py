"""Sound that waits to be played. It starts in line with the clock, and from then on steers it."""

import threading
from collections import deque
from collections.abc import Callable

import numpy as np

from asciicam.arrays import Array
from asciicam.playback.clock import Clock
from asciicam.sources.source import SAMPLE_RATE, Sound

STEERING = 0.1  # share of the clock's error removed each period, which evens out the callbacks' jitter
MAX_DRIFT = 0.15  # seconds from the clock at which sound stops steering it, and catches up instead
MAX_GAP = 0.03  # seconds; a larger jump in the sound's own timestamps ends a run

NO_SAMPLES = np.zeros((0, 2), np.int16)


class SoundQueue:
    """Plays in runs: stretches of sound with no gap, at one rate."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._lock = threading.Lock()
        self._sounds: deque[Sound] = deque()
        self._generation = clock.generation  # of those sounds
        self._run: _Run | None = None

    def add(self, sound: Sound, generation: int) -> None:
        with self._lock:
            if generation != self._generation:
                self._generation = generation
                self._sounds.clear()
                self._run = None
            self._sounds.append(sound)

    def take(self, count: int, latency: float) -> Array:
        """Up to `count` samples, which will be heard in `latency` seconds."""
        with self._lock:
            rate = self._clock.rate
            due = self._clock.time + latency * rate
            if not rate or self._generation != self._clock.generation:
                self._run = None
                return NO_SAMPLES
            if self._run is None or self._run.rate != rate or abs(self._run.time - due) > MAX_DRIFT * rate:
                self._run = self._start_run(due, rate)
            if self._run is None:
                return NO_SAMPLES
            self._clock.nudge(STEERING * (self._run.time - due))
            samples = self._run.take(count, self._sounds)
            if len(samples) < count:
                self._run = None
            return samples

    def _start_run(self, due: float, rate: float) -> _Run | None:
        """Line the queue up with the clock, to the sample. None if nothing is due yet."""
        while self._sounds and self._sounds[0].end <= due:
            self._sounds.popleft()
        if not self._sounds or self._sounds[0].time > due + MAX_DRIFT * rate:
            return None
        first = self._sounds[0]
        samples_late = round((due - first.time) * SAMPLE_RATE)
        if samples_late < 0:
            samples = np.pad(first.samples, ((-samples_late, 0), (0, 0)))
        else:
            samples = first.samples[min(samples_late, len(first.samples) - 1) :]
        self._sounds[0] = Sound(samples, due)
        return _Run(due, rate)


class _Run:
    def __init__(self, time: float, rate: float) -> None:
        self.time = time  # of the next sample to be given out
        self.rate = rate
        self._stretched = NO_SAMPLES  # taken from the queue, and not yet given out
        self._taken_until = time
        self._stretch: Callable[[Array], Array] = np.asarray
        if rate != 1:
            from asciicam.playback.audio.tempo import Tempo

            self._stretch = Tempo(rate).stretch

    def take(self, count: int, sounds: deque[Sound]) -> Array:
        """Fewer than `count` samples mean that the run is over."""
        while len(self._stretched) < count and sounds and abs(sounds[0].time - self._taken_until) < MAX_GAP:
            sound = sounds.popleft()
            self._taken_until += len(sound.samples) / SAMPLE_RATE
            self._stretched = np.concatenate([self._stretched, self._stretch(sound.samples)])
        samples = self._stretched[:count]
        self._stretched = self._stretched[count:]
        self.time += count * self.rate / SAMPLE_RATE
        return samples
