"""From FFmpeg's subtitle packets to cues."""

import math
from typing import Any

import av

from asciicam.sources.subtitles import markup
from asciicam.sources.subtitles.cues import MAX_SHOWN_CHARACTERS, Cue

# These are read as they are stored. FFmpeg's decoders would turn them into ASS, where {words in braces} are lost.
TAGGED = ("srt", "subrip", "text", "webvtt")
ASS = ("ass", "ssa")
LENGTH_BYTES = 2  # before the text of an MP4's cue; its styles follow it


def cue_of(packet: Any, shift: float = 0.0) -> Cue | None:
    """Of a packet in a text track. `shift` is added to its times."""
    if packet.pts is None or not packet.size:
        return None
    tick = float(packet.time_base)
    start = packet.pts * tick + shift
    end = start + packet.duration * tick if (packet.duration or 0) > 0 else math.inf
    text = _text(packet)[:MAX_SHOWN_CHARACTERS]
    return Cue(start, end, text) if text or end == math.inf else None  # an empty one may end the one before


def _text(packet: Any) -> str:
    codec = packet.stream.codec_context
    data = bytes(packet)
    if codec.name == "mov_text":
        data = data[LENGTH_BYTES:][: int.from_bytes(data[:LENGTH_BYTES])]
    if codec.name in (*TAGGED, "mov_text"):
        return markup.from_tagged(data.decode(errors="replace"))
    try:
        events = [data] if codec.name in ASS else [subtitle.ass for subtitle in codec.decode(packet)]
    except av.FFmpegError:
        return ""
    return "\n".join(markup.from_ass(event.decode(errors="replace")) for event in events)
