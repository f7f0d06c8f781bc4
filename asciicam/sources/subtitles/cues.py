"""What is to be shown when."""

import bisect
import math
import threading
from typing import NamedTuple

from asciicam.sources.tracks import Track

MAX_CUES = 100_000  # in one track
MAX_TOGETHER = 50  # that begin at one time
MAX_SHOWN_CHARACTERS = 1000
# Signs are added only while the whole caption stays within these.
SIGN_LINES = 4
SIGN_CHARACTERS = 160
LONGEST_SYLLABLE = 7  # characters
OPEN_SECONDS = 10  # a cue that states no end stays until the next one, or for this long
ROUNDING = 1e-4  # a frame and a cue that are this close begin together


class Cue(NamedTuple):
    start: float
    end: float  # infinite if it is not stated
    text: str
    sign: bool = False  # or karaoke: it was set in a place of its own


class Script:
    """The cues of one track. They may be added in any order, more than once, and from any thread."""

    def __init__(self, track: Track, default: bool = False, description: str = "") -> None:
        self.track = track
        self.default = default  # whether it is meant to be shown unasked
        self.description = description  # words that may name its language, or say that it is forced
        # Each by their starts. They are kept apart, so that no number of signs can push the dialogue out.
        self._dialogue: list[Cue] = []
        self._signs: list[Cue] = []
        self._longest = 0.0
        self._lock = threading.Lock()
        self._answer = Cue(0, 0, "")  # the last one, and the times for which it holds

    def load(self) -> None:
        """It has been chosen. Raises AsciicamError if it cannot be read."""

    def look_ahead(self, seconds: float) -> None:
        """The cues of that time are wanted before its picture has been read."""

    def wait(self) -> None:
        """Until what `load` began is done."""

    def add(self, cue: Cue) -> None:
        cues = self._signs if cue.sign else self._dialogue
        with self._lock:
            first = bisect.bisect_left(cues, cue.start, key=_start)
            place = bisect.bisect_right(cues, cue.start, key=_start)
            if place - first >= MAX_TOGETHER or cue in cues[first:place]:
                return
            cues.insert(place, cue)
            del cues[:-MAX_CUES]  # a live stream never ends
            self._longest = max(self._longest, OPEN_SECONDS if cue.end == math.inf else cue.end - cue.start)
            self._answer = Cue(0, 0, "")

    def clear(self) -> None:
        with self._lock:
            self._dialogue.clear()
            self._signs.clear()
            self._answer = Cue(0, 0, "")

    def at(self, seconds: float) -> str:
        seconds += ROUNDING
        with self._lock:
            if not self._answer.start <= seconds < self._answer.end:
                dialogue, dialogue_changes = self._look_up(self._dialogue, seconds)
                signs, signs_change = self._look_up(self._signs, seconds)
                text = "\n".join(_with_signs(dialogue, signs))[:MAX_SHOWN_CHARACTERS]
                self._answer = Cue(seconds, min(dialogue_changes, signs_change), text)
            return self._answer.text

    def _look_up(self, cues: list[Cue], seconds: float) -> tuple[list[str], float]:
        """The texts that are on show, and until when."""
        first = bisect.bisect_left(cues, seconds - self._longest, key=_start)
        upcoming = bisect.bisect_right(cues, seconds, key=_start)
        changes = [cue.start for cue in cues[upcoming : upcoming + 1]]
        texts: dict[str, None] = {}  # as an ordered set: ASS repeats a line for each layer of its effect
        for start, end, text, _ in cues[first:upcoming]:
            if end == math.inf:
                end = start + OPEN_SECONDS if start == cues[upcoming - 1].start else start
            if end > seconds and text:
                texts[text] = None
                changes.append(end)
        return list(texts), min(changes, default=math.inf)


def _with_signs(dialogue: list[str], signs: list[str]) -> list[str]:
    """All of the dialogue, and then the signs that fit. Some scripts place their dialogue as they would a sign."""
    if len(signs) > SIGN_LINES:  # an effect has cut a line into letters or syllables
        signs = [sign for sign in signs if len(sign) > LONGEST_SYLLABLE]
    shown = list(dialogue)
    for sign in signs:
        if sign.count("\n") >= SIGN_LINES:
            sign = sign.replace("\n", " ")
        together = "\n".join([*shown, sign])
        if sign not in shown and len(together) <= SIGN_CHARACTERS and together.count("\n") < SIGN_LINES:
            shown.append(sign)
    return shown or [sign.replace("\n", " ")[:SIGN_CHARACTERS] + "…" for sign in signs[:1]]


def _start(cue: Cue) -> float:
    return cue.start
