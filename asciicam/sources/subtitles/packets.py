"""From FFmpeg's subtitle packets to cues."""

import math
from typing import Any

import av

from asciicam.sources.subtitles import markup
from asciicam.sources.subtitles.cues import Cue

# These are read as they are stored. FFmpeg's decoders would turn them into ASS, where {words in braces} are lost.
TAGGED = ("srt", "subrip", "text", "webvtt", "mov_text")
ASS = ("ass", "ssa")
ENDLESS = ("text", "sami")  # in these, a length of 0 is one that was not stated
LENGTH_BYTES = 2  # before the text of an MP4's cue; its styles follow it


def cue_of(packet: Any, shift: float = 0.0) -> Cue | None:
    """Of a packet in a text track. `shift` is added to its times."""
    if packet.pts is None or not packet.size:
        return None
    codec = packet.stream.codec_context.name
    tick = float(packet.time_base)
    start = packet.pts * tick + shift
    ticks = packet.duration or 0
    end = math.inf if ticks < 0 or (ticks == 0 and codec in ENDLESS) else start + ticks * tick
    data = bytes(memoryview(packet)[: markup.MAX_MARKED_CHARACTERS])
    if codec == "mov_text":
        data = data[LENGTH_BYTES:][: int.from_bytes(data[:LENGTH_BYTES])]
    stored = data.decode(errors="replace")
    text = _words(stored, packet)
    if not text and end < math.inf:  # an empty one with no end still ends the one before
        return None
    return Cue(start, end, text, sign=codec in ASS and markup.is_sign(stored))


def _words(stored: str, packet: Any) -> str:
    codec = packet.stream.codec_context
    if codec.name in TAGGED:
        return markup.from_tagged(stored)
    if codec.name in ASS:
        return markup.from_ass(stored)
    if codec.name == "sami":  # its decoder leaves entities in, and drops all languages if one is blank
        return markup.from_sami(stored)
    try:
        return "\n".join(markup.from_ass(event.ass.decode(errors="replace")) for event in codec.decode(packet))
    except av.FFmpegError:
        return ""
