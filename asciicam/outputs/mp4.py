"""H.264 and AAC in an MP4, with the source's own frame times.

It is written in fragments, so that it plays however it is cut short. At the end its packets are copied into a plain
MP4 with the index at the front, as browsers and chat apps want it.
"""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import partial
from types import SimpleNamespace
from typing import Any, BinaryIO

import av
import numpy as np

from asciicam.arrays import Array
from asciicam.outputs import h264
from asciicam.outputs.base import Writer
from asciicam.render.frame import TextFrame
from asciicam.sources.base import SAMPLE_RATE, Sound

TICKS_PER_SECOND = 90_000
TIME_BASE = Fraction(1, TICKS_PER_SECOND)
# The nominal rate decides the level. Each frame has its own time.
MIN_FRAME_RATE = 30
MAX_FRAME_RATE = 240
# Without B-frames packets stay in order, so uneven frame times need no guessed durations.
VIDEO_OPTIONS = {"preset": "superfast", "crf": "23", "bf": "0"}
AUDIO_OPTIONS = {"aac_coder": "fast"}
# Every packet goes out at once, without waiting for the other track.
FRAGMENTED = {
    "movflags": "empty_moov+default_base_moof+skip_trailer",
    "frag_duration": "1",  # microseconds; `frag_every_frame` gives sound the wrong times
    "flush_packets": "1",
    "max_interleave_delta": "1",
}
NO_DECODING = {"skip_frame": "all"}
PRIMING = 1024  # samples that AAC puts before the sound; fragments have no place for a time before zero
MAX_DRIFT = SAMPLE_RATE // 50  # samples by which sound may be off its time before it is padded or cut
# The most that an index takes.
INDEX_BYTES = 4096
INDEX_BYTES_PER_PACKET = 36


class Mp4Writer(Writer):
    """The first frame sets the size. Later ones of another size are fitted into it."""

    _waiting: Any = None  # a video packet, until the next tells how long it lasts
    _packets = 0
    _samples_written = 0
    _last_pts = -1

    def add_sound(self, sound: Sound) -> None:
        if not (self.frames and self.has_sound):
            return
        gap = round(sound.time * SAMPLE_RATE) - self._samples_written
        samples = sound.samples
        if gap > MAX_DRIFT:
            for remaining in range(gap, 0, -SAMPLE_RATE):
                self._encode_sound(np.zeros((min(remaining, SAMPLE_RATE), 2), np.int16))
        elif gap < -MAX_DRIFT:
            overlap = -gap
            samples = samples[overlap:]
        if len(samples):
            self._encode_sound(samples)

    def _write_frame(self, frame: TextFrame, time: float) -> None:
        if not self.frames:
            self._open(frame)
        self._last_pts = max(round(time * TICKS_PER_SECOND), self._last_pts + 1)
        picture = av.VideoFrame.from_numpy_buffer(h264.yuv420p(frame, self._size), "yuv420p")
        picture.pts = self._last_pts
        picture.time_base = TIME_BASE
        self._encode_picture(picture)

    def _finish(self) -> None:
        self._encode_picture(None)
        self._mux_waiting(until=round(self.end * TICKS_PER_SECOND))
        if self.has_sound:
            self._mux(self._audio.encode(None))
        self._container.close()
        self._write_fragments()
        # With no room for a copy, the fragments are still a complete file.
        with suppress(OSError):
            self.destination.rewrite(partial(_defragment, packets=self._packets))

    def _open(self, first: TextFrame) -> None:
        frame_rate = round(1 / self.frame_seconds) if self.frame_seconds else MIN_FRAME_RATE
        frame_rate = max(MIN_FRAME_RATE, min(frame_rate, MAX_FRAME_RATE))
        self._size = h264.picture_size(first, frame_rate)
        # FFmpeg never holds the file itself: Windows could not remove it after a failure.
        self._fragments = bytearray()
        self._container = av.open(SimpleNamespace(write=self._fragments.extend), "w", "mp4", dict(FRAGMENTED))
        options = VIDEO_OPTIONS | h264.encoder_options(self._size, frame_rate)
        self._video = self._container.add_stream("libx264", frame_rate, options)
        codec = self._video.codec_context
        codec.width, codec.height = self._size
        codec.pix_fmt = "yuv420p"
        codec.time_base = TIME_BASE
        codec.thread_type = "AUTO"
        if self.has_sound:
            self._audio = self._container.add_stream("aac", SAMPLE_RATE, dict(AUDIO_OPTIONS), layout="stereo")
        self._container.start_encoding()
        self._header_bytes = len(self._fragments)

    def _encode_picture(self, picture: av.VideoFrame | None) -> None:
        for packet in self._video.encode(picture):
            self._mux_waiting(until=packet.pts or 0)
            self._waiting = packet

    def _mux_waiting(self, until: int) -> None:
        if self._waiting is not None:
            self._waiting.duration = max(1, until - self._waiting.pts)
            self._mux([self._waiting])

    def _encode_sound(self, samples: Array) -> None:
        block = av.AudioFrame.from_ndarray(np.ascontiguousarray(samples).reshape(1, -1), "s16", "stereo")
        block.sample_rate = SAMPLE_RATE
        block.time_base = Fraction(1, SAMPLE_RATE)
        block.pts = PRIMING + self._samples_written
        self._samples_written += len(samples)
        self._mux(self._audio.encode(block))

    def _mux(self, packets: list[Any]) -> None:
        self._container.mux(packets)
        self._packets += len(packets)
        self._write_fragments()

    def _write_fragments(self) -> None:
        if len(self._fragments) > self._header_bytes:  # a header alone would not play
            self.destination.append(bytes(self._fragments))
            self._fragments.clear()
            self._header_bytes = 0


def _defragment(fragmented: BinaryIO, plain: BinaryIO, packets: int) -> None:
    failures: list[OSError] = []

    def guarded(method: Callable[..., int], *arguments: object) -> int | None:
        """PyAV would print the errors that reach it in a row."""
        try:
            return method(*arguments)
        except OSError as error:
            failures.append(error)
            return None

    output = SimpleNamespace(write=partial(guarded, plain.write), seek=partial(guarded, plain.seek), tell=plain.tell)
    options = {"moov_size": str(INDEX_BYTES + INDEX_BYTES_PER_PACKET * packets)}
    with av.open(fragmented, "r", "mp4", NO_DECODING) as source, av.open(output, "w", "mp4", options) as copy:
        tracks = [copy.add_stream_from_template(track, opaque=True) for track in source.streams]
        for packet in source.demux():
            if packet.pts is None or failures:
                break
            if packet.stream.type == "audio":
                packet.pts = packet.dts = packet.pts - PRIMING
            packet.stream = tracks[packet.stream.index]
            copy.mux(packet)
    if failures:
        raise failures[0]
