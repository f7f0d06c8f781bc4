"""Sound output."""

from contextlib import ExitStack

import numpy as np

from asciicam.arrays import Array
from asciicam.closable import Closable
from asciicam.errors import Notify
from asciicam.options import FULL_VOLUME
from asciicam.playback.audio.sound_device import OutputDevice
from asciicam.playback.audio.sound_queue import SoundQueue
from asciicam.playback.clock import Clock
from asciicam.sources.source import Sound


class Speaker(Closable):
    """Opens its device at the first sound that is not muted."""

    def __init__(
        self, clock: Clock, device: OutputDevice, notify: Notify, muted: bool = False, volume: int = FULL_VOLUME
    ) -> None:
        self.muted = muted
        self.volume = volume
        self._queue = SoundQueue(clock)
        self._device = device
        self._notify = notify
        self._tried = False  # to open the device
        self._latency: float | None = None  # of the device, while it is open
        self._stack = ExitStack()

    def close(self) -> None:
        self._latency = None
        self._stack.close()

    def toggle_mute(self) -> None:
        self.muted = not self.muted

    def change_volume(self, percent: int) -> None:
        self.volume = max(0, min(self.volume + percent, FULL_VOLUME))

    def add(self, sound: Sound, generation: int) -> None:
        """Blocks while the device opens."""
        if not (self._tried or self.muted):
            self._open()
        if self._latency is not None:
            self._queue.add(sound, generation)

    def fill(self, count: int) -> Array:
        """The next samples. Called on the device's thread."""
        samples = np.zeros((count, 2), np.int16)
        due = self._queue.take(count, self._latency or 0)  # also when muted, so that it keeps its place
        if not self.muted:
            samples[: len(due)] = due * (self.volume / FULL_VOLUME)
        return samples

    def _open(self) -> None:
        self._tried = True
        try:
            self._latency = self._stack.enter_context(self._device(self.fill))
        except OSError:
            self._notify("no sound device, so playing silently")
