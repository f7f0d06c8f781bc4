"""SubRip and WebVTT files. FFmpeg takes a timing that it cannot read for words, or else gives up there."""

import math
import re
from collections.abc import Iterator
from itertools import chain, pairwise

from asciicam.options import clock_seconds
from asciicam.sources.subtitles import markup
from asciicam.sources.subtitles.cues import Cue

# A line that is meant as a timing, if perhaps a bad one.
HEADING = re.compile(
    r"""^[ \t]*+(?=\S)(?:\d{1,6}[ \t]+)?  # the cue's number may have joined it
        (?P<times>
          (?: -?\d++[:.,][ ]?\d.{0,30}?-->
            | \S{0,30}[ ]?-->[ ]?\d++:\d
            | \d++:[ ]?\d++:[ ]?\d++[,.:\d ]*+[^\w\n]*>[ ]*+\d++:  # an arrow that an editor or a translator has changed
          ).*)""",
    re.MULTILINE | re.VERBOSE,
)
STAMP = r"((?:\d{1,9}: ?){1,2}\d\d?)(?:[.,:] ?(\d{1,9}))?"
TIMING = re.compile(rf"{STAMP}[^\w>]*+>[ \t]*+{STAMP}")
NEXT_NUMBER = re.compile(r"\n[ \t]*+\d++\s*+\Z")
BLANK_LINE = re.compile(r"\n[ \t]*+\n")
COMMENT = re.compile(r"\n[ \t]++\nNOTE\s")


def read(text: str) -> Iterator[Cue]:
    """One with a bad timing is left out."""
    payload = _webvtt_payload if text.startswith("WEBVTT") else _subrip_payload
    for heading, following in pairwise(chain(HEADING.finditer(text), [None])):
        if heading and (timing := TIMING.match(text, *heading.span("times"))):
            start, end = _seconds(*timing.group(1, 2)), _seconds(*timing.group(3, 4))
            stop = min(following.start() if following else len(text), heading.end() + markup.MAX_MARKED_CHARACTERS)
            words = markup.from_tagged(payload(text[heading.end() : stop], last=following is None))
            yield Cue(start, math.inf if end < start else end, words)


def _seconds(clock: str, fraction: str | None) -> float:
    return clock_seconds(f"{clock}.{fraction or 0}")


def _subrip_payload(after_timing: str, last: bool) -> str:
    """It may hold blank lines, so it is all but the next cue's number."""
    return after_timing if last else NEXT_NUMBER.sub("", after_timing)


def _webvtt_payload(after_timing: str, last: bool) -> str:
    """An empty line ends it. A line of spaces, as in YouTube's captions, does so only where there is no empty one."""
    payload, empty_line, _ = after_timing.partition("\n\n")
    return (COMMENT if empty_line or last else BLANK_LINE).split(payload, 1)[0]
