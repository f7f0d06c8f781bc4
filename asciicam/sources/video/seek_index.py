"""Seeking in recordings that were joined end to end, where a timestamp does not tell the place."""

import bisect
import itertools
from typing import NamedTuple

import numpy as np

from asciicam.sources.video.demuxer import Demuxer
from asciicam.sources.video.parts import SAMPLE_POINTS
from asciicam.sources.video.timestamps import LEAP_SECONDS

TAIL_BYTES = (1 << 19, 1 << 15)  # from the end, so that a short last part is seen
BIT_RATE_SWING = 10  # a stretch that holds this many times the usual seconds to a byte has a leap in it
LANDMARK_SECONDS = 1.0


class Landmark(NamedTuple):
    """A key frame."""

    time: float
    position: int
    shift: float


def looks_joined(demuxer: Demuxer) -> bool:
    """From a few samples, since reading it all would delay every ordinary recording. Leaves it at its start."""
    size = demuxer.container.input.size or 0
    positions = {int(share * size) for share in SAMPLE_POINTS} | {max(0, size - tail) for tail in TAIL_BYTES}
    samples = [(position, _time_at(demuxer, position)) for position in sorted(positions)]
    demuxer.seek_byte(0)
    demuxer.damaged_packets = 0
    timed = [(position, time) for position, time in samples if time is not None]
    steps = [(after[0] - before[0], after[1] - before[1]) for before, after in itertools.pairwise(timed)]
    usual = np.median([seconds / length for length, seconds in steps] or [0])
    return any(not 0 <= seconds < LEAP_SECONDS + BIT_RATE_SWING * usual * length for length, seconds in steps)


class Index:
    """Where the key frames of joined recordings are. It is built by reading them, as far as has been wanted."""

    def __init__(self) -> None:
        self.duration: float | None = None  # once it is complete
        self._landmarks: list[Landmark] = []

    def seek(self, demuxer: Demuxer, time: float) -> None:
        if self.duration is None and not (self._landmarks and self._landmarks[-1].time > time):
            self.extend(demuxer, time)
        self._go_to(demuxer, bisect.bisect(self._landmarks, time, key=lambda landmark: landmark.time) - 1)

    def extend(self, demuxer: Demuxer, until: float) -> None:
        self._go_to(demuxer, len(self._landmarks) - 1)
        for packet, time, *_, shift in demuxer.packets():
            if packet.stream is not demuxer.video or not packet.is_keyframe or time is None or packet.pos is None:
                continue
            if not self._landmarks or time >= self._landmarks[-1].time + LANDMARK_SECONDS:
                self._landmarks.append(Landmark(time, packet.pos, shift))
                if time > until:
                    return
        if not demuxer.container.failure:
            self.duration = demuxer.retimer.reached

    def _go_to(self, demuxer: Demuxer, number: int) -> None:
        if number <= 0:
            demuxer.seek_byte(0, discontinuous=True)
        else:
            demuxer.seek_byte(self._landmarks[number].position, self._landmarks[number].shift, discontinuous=True)


def _time_at(demuxer: Demuxer, position: int) -> float | None:
    demuxer.seek_byte(position)
    for packet, *_ in demuxer.packets():
        if packet.stream is demuxer.video and packet.dts is not None:
            return float(packet.dts * packet.time_base)
    return None
