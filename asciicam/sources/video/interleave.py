"""Frames and sound in the order that a player wants them: the sound a little ahead."""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress

import av
import numpy as np

from asciicam.sources.source import SAMPLE_RATE, SOUND_LEAD, Frame, Sound
from asciicam.sources.video.demuxer import Demuxer
from asciicam.sources.video.frame_decoder import FrameDecoder
from asciicam.sources.video.timestamps import Timed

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
        except av.FFmpegError, ValueError:
            self.damaged_packets += 1

    def _resample(self, frame: av.AudioFrame) -> list[av.AudioFrame]:
        with suppress(ValueError):  # the format has changed, as between a programme and its adverts
            if self._resampler:
                return self._resampler.resample(frame)
        self._resampler = av.AudioResampler("s16", "stereo", SAMPLE_RATE, threads=1)  # more would only sit idle
        return self._resampler.resample(frame)
