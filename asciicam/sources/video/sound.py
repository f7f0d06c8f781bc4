"""Audio packets into sound at the one rate and layout that players and writers use."""

from collections.abc import Iterator
from contextlib import suppress

import av
import numpy as np

from asciicam.sources.base import SAMPLE_RATE, Sound
from asciicam.sources.video.timeline import Timed


class SoundDecoder:
    def __init__(self) -> None:
        self.end = 0.0  # of the last sound
        self.damaged_packets = 0
        self._resampler: av.AudioResampler | None = None

    def decode(self, timed: Timed) -> Iterator[Sound]:
        try:
            for frame in timed.packet.decode():
                time = self.end if frame.time is None else frame.time + timed.shift
                frame.pts = None
                for converted in self._resample(frame):
                    # Several times faster than `to_ndarray`.
                    samples = np.frombuffer(bytearray(converted.planes[0]), np.int16, 2 * converted.samples)
                    sound = Sound(samples.reshape(-1, 2), time)
                    self.end = sound.end
                    time = sound.end
                    yield sound
        except (av.FFmpegError, ValueError):
            self.damaged_packets += 1

    def _resample(self, frame: av.AudioFrame) -> list[av.AudioFrame]:
        with suppress(ValueError):  # the format has changed, as between a programme and its adverts
            if self._resampler:
                return self._resampler.resample(frame)
        self._resampler = av.AudioResampler("s16", "stereo", SAMPLE_RATE, threads=1)  # more would only sit idle
        return self._resampler.resample(frame)
