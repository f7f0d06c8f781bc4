"""Frames and sound in the order that a player wants them: the sound a little ahead."""

from collections import deque
from collections.abc import Iterator

from asciicam.sources.base import SOUND_LEAD, Frame, Sound
from asciicam.sources.video.demuxer import Demuxer
from asciicam.sources.video.frames import FrameDecoder
from asciicam.sources.video.sound import SoundDecoder
from asciicam.sources.video.timeline import Timed

MAX_HELD_PACKETS = 120  # of video, while waiting for sound that may have ended
SOUND_ALONE_SECONDS = 4  # after this much sound with no video packet, the decoder is asked for what it holds


def interleaved(demuxer: Demuxer, frames: FrameDecoder, sound: bool) -> Iterator[Frame | Sound]:
    if sound and demuxer.audio is not None:
        yield from _with_sound(demuxer, frames)
    else:
        for timed in demuxer.packets():
            if timed.packet.stream is demuxer.video:
                yield from frames.decode(timed)
    yield from frames.flush()


def _with_sound(demuxer: Demuxer, frames: FrameDecoder) -> Iterator[Frame | Sound]:
    """Video packets wait until the sound is ahead of them."""
    sounds = SoundDecoder()
    held: deque[Timed] = deque()
    alone = 0.0  # seconds of sound since the last video packet
    for timed in demuxer.packets():
        if timed.packet.stream is demuxer.video:
            held.append(timed)
        else:
            for sound in sounds.decode(timed):
                alone += sound.end - sound.time
                yield sound
        while held and (len(held) > MAX_HELD_PACKETS or (held[0].decoding_time or 0) + SOUND_LEAD <= sounds.end):
            alone = 0.0
            yield from frames.decode(held.popleft())
        if alone > SOUND_ALONE_SECONDS:
            alone = 0.0
            yield from frames.overdue(sounds.end)
    demuxer.damaged_packets += sounds.damaged_packets
    for timed in held:
        yield from frames.decode(timed)
