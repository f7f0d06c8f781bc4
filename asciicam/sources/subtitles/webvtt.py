"""WebVTT's cues. FFmpeg's reader gives up at the first block that it does not understand, and says nothing."""

import math
import re
from collections.abc import Iterator
from itertools import chain, pairwise

from asciicam.sources.subtitles import markup
from asciicam.sources.subtitles.cues import MAX_SHOWN_CHARACTERS, Cue

STAMP = r"((?:\d{1,9}:)?\d\d?:\d\d?(?:[.,]\d{1,9})?)"
TIMING = re.compile(rf"[ \t]*{STAMP}[ \t]*-->[ \t]*{STAMP}")
HEADING = re.compile(r"^[ \t]*-?\d[\d:.,]*[ \t]*-->.*", re.MULTILINE)  # meant as a timing, if perhaps a bad one
BLANK_LINE = re.compile(r"\n[ \t]*\n")
COMMENT = re.compile(r"\n[ \t]+\nNOTE\s")


def cues(text: str) -> Iterator[Cue]:
    """One whose timing cannot be read is left out."""
    text += "\n\n"
    for heading, following in pairwise(chain(HEADING.finditer(text), [None])):
        if heading and (timing := TIMING.match(heading[0])):
            start, end = map(_seconds, timing.groups())
            words = markup.from_tagged(_payload(text[heading.end() : following.start() if following else None]))
            yield Cue(start, end if end > start else math.inf, words[:MAX_SHOWN_CHARACTERS])


def _payload(between_timings: str) -> str:
    """An empty line ends it. A line of spaces, as in YouTube's captions, does so only where there is no empty one."""
    payload, empty_line, _ = between_timings.partition("\n\n")
    return (COMMENT if empty_line else BLANK_LINE).split(payload, 1)[0]


def _seconds(stamp: str) -> float:
    parts = reversed(stamp.replace(",", ".").split(":"))
    return sum(float(part) * 60.0**place for place, part in enumerate(parts))
