"""What is to be shown when."""

import bisect
import math
import threading
from typing import NamedTuple

from asciicam.sources.tracks import Track

MAX_CUES = 100_000  # in one track
MAX_TOGETHER = 50  # that begin at one time
MAX_SHOWN_CHARACTERS = 1000
OPEN_SECONDS = 10  # a cue that states no end stays until the next one, or for this long
ROUNDING = 1e-4  # a frame and a cue that are this close begin together


class Cue(NamedTuple):
    start: float
    end: float  # infinite if it is not stated
    text: str


class Script:
    """The cues of one track. They may be added in any order, more than once, and from any thread."""

    def __init__(self, track: Track, default: bool = False) -> None:
        self.track = track
        self.default = default  # whether it is meant to be shown unasked
        self._cues: list[Cue] = []  # by their starts
        self._longest = 0.0
        self._lock = threading.Lock()
        self._answer = Cue(0, 0, "")  # the last one, and the times for which it holds

    def load(self) -> None:
        """It has been chosen. Raises AsciicamError if it cannot be read."""

    def wait(self) -> None:
        """Until what `load` began is done."""

    def add(self, cue: Cue) -> None:
        with self._lock:
            first = bisect.bisect_left(self._cues, cue.start, key=_start)
            place = bisect.bisect_right(self._cues, cue.start, key=_start)
            if place - first >= MAX_TOGETHER or cue in self._cues[first:place]:
                return
            self._cues.insert(place, cue)
            del self._cues[:-MAX_CUES]  # a live stream never ends
            self._longest = max(self._longest, OPEN_SECONDS if cue.end == math.inf else cue.end - cue.start)
            self._answer = Cue(0, 0, "")

    def clear(self) -> None:
        with self._lock:
            self._cues.clear()
            self._answer = Cue(0, 0, "")

    def at(self, seconds: float) -> str:
        seconds += ROUNDING
        with self._lock:
            if not self._answer.start <= seconds < self._answer.end:
                self._answer = self._look_up(seconds)
            return self._answer.text

    def _look_up(self, seconds: float) -> Cue:
        first = bisect.bisect_left(self._cues, seconds - self._longest, key=_start)
        upcoming = bisect.bisect_right(self._cues, seconds, key=_start)
        changes = [cue.start for cue in self._cues[upcoming : upcoming + 1]]
        texts: dict[str, None] = {}  # as an ordered set: ASS repeats a line for each layer of its effect
        for start, end, text in self._cues[first:upcoming]:
            if end == math.inf:
                end = start + OPEN_SECONDS if start == self._cues[upcoming - 1].start else start
            if end > seconds and text:
                texts[text] = None
                changes.append(end)
        return Cue(seconds, min(changes, default=math.inf), "\n".join(texts)[:MAX_SHOWN_CHARACTERS])


def _start(cue: Cue) -> float:
    return cue.start
