"""One timeline for picture and sound, from timestamps that may start over, leap ahead or be made up."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

LEAP_SECONDS = 10  # a longer gap is a join or a wrong timestamp, where anything suggests one
LONGEST_PAUSE = 24 * 3600  # where nothing does
PAST_THE_END = 1  # seconds by which a stated duration may be short
FASTEST_CAMERA = 240  # frames a second


class Timed(NamedTuple):
    """A packet and its place on the timeline, in seconds."""

    packet: Any
    time: float | None  # when it is shown or heard, if it says so
    decoding_time: float | None
    duration: float
    shift: float  # what is added to its timestamps


@dataclass(frozen=True)
class Breaks:
    """Which steps in a stream's timestamps are breaks in them, and not time that passes."""

    back: float  # seconds
    ahead: float = LONGEST_PAUSE
    stated_end: float = -math.inf  # a gap before this is a pause

    def is_leap(self, before: float, after: float) -> bool:
        return after > before + self.ahead and after > self.stated_end + PAST_THE_END


@dataclass
class _StreamClock:
    shift: float
    decoded: float = -math.inf  # the time of its last packet, in decoding order


class Retimer:
    """After a break, time goes on from where it had reached, and by the same shift for every stream."""

    def __init__(self, shift: float, breaks: Breaks) -> None:
        self.reached = -math.inf  # the end of the latest packet
        self.broken = False
        self._shift = shift  # the newest
        self._breaks = breaks
        self._tracks: dict[int, _StreamClock] = {}

    def place(self, packet: Any, tick: float, usual_duration: float) -> Timed:
        """`tick` is its stream's time base."""
        index = packet.stream_index
        if index not in self._tracks:
            self._tracks[index] = _StreamClock(self._shift)
        track = self._tracks[index]
        shown = None if packet.pts is None else packet.pts * tick
        if packet.dts is not None:
            decoded = packet.dts * tick
            if shown is not None and self._is_wrong(shown + track.shift, decoded + track.shift):
                shown = decoded
            if track.shift != self._shift or not self._fits(track, decoded + track.shift):
                track.shift = self._shift_for(track, decoded, decoded if shown is None else shown)
            track.decoded = decoded + track.shift
        time = None if shown is None else shown + track.shift
        duration = (packet.duration or 0) * tick or usual_duration
        self.reached = max(self.reached, (track.decoded if time is None else time) + duration)
        return Timed(packet, time, None if packet.dts is None else track.decoded, duration, track.shift)

    def _is_wrong(self, shown: float, decoded: float) -> bool:
        """A frame waits to be shown for as long as those before it last, so only a stated end can tell."""
        return self._breaks.stated_end > 0 and self._breaks.is_leap(decoded, shown)

    def _fits(self, track: _StreamClock, time: float) -> bool:
        leap = self.reached > -math.inf and self._breaks.is_leap(self.reached, time)
        return time >= track.decoded - self._breaks.back and not leap

    def _shift_for(self, track: _StreamClock, decoded: float, shown: float) -> float:
        """Its own, that of a stream that met the break first, or a new one."""
        known = [other.shift for other in self._tracks.values() if self._fits(track, decoded + other.shift)]
        if known:
            return min(known, key=lambda shift: abs(decoded + shift - self.reached))
        self.broken = True
        self._shift = self.reached - shown
        return self._shift


class ArrivalClock:
    """Times the frames of a live stream that has no clock by when they came."""

    def __init__(self, usual_gap: float) -> None:
        self._usual_gap = usual_gap
        self._count = 0
        self._first_arrival = 0.0
        self._last_arrival = 0.0
        self._time = 0.0

    def place(self, packet: Any, arrival: float) -> Timed:
        gap = self._usual_gap
        if self._count == 0:
            self._first_arrival = arrival
        else:
            # Frames that come faster than a camera makes them were recorded earlier.
            if arrival - self._first_arrival > self._count / FASTEST_CAMERA:
                gap = arrival - self._last_arrival
            self._time += gap
        self._count += 1
        self._last_arrival = arrival
        return Timed(packet, self._time, self._time, gap, 0.0)
