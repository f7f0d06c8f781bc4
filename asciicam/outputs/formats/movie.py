"""What MP4 and WebM share: pictures with the source's own times, and sound.

A movie is written in fragments, so that it plays however it is cut short. At the end its packets are copied into a
plain file with an index, as browsers and chat apps want it.
"""

from abc import abstractmethod
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import partial
from types import SimpleNamespace
from typing import Any, BinaryIO, ClassVar

import av
import numpy as np

from asciicam.arrays import Array
from asciicam.options import USUAL_FPS, USUAL_PERIOD
from asciicam.outputs.formats import MAX_FPS
from asciicam.outputs.formats.pixels import PixelWriter
from asciicam.outputs.raster import raster
from asciicam.render.text.frame import TextFrame
from asciicam.sources.source import SAMPLE_RATE, Sound

ENCODER_THREADS = 4  # on any machine, since their number changes the bytes
BT709 = {"colorspace": "bt709", "color_primaries": "bt709", "color_trc": "bt709", "color_range": "tv"}
# Every packet goes out at once, without waiting for the other track.
AT_ONCE = {"flush_packets": "1", "max_interleave_delta": "1"}
REPEATABLE = {"fflags": "+bitexact"}  # no random identifiers
NO_DECODING = {"skip_frame": "all"}
MAX_DRIFT = SAMPLE_RATE // 50  # samples by which sound may be off its time before it is padded or cut


class MovieWriter(PixelWriter[Array]):
    CONTAINER: ClassVar[str]
    FRAGMENTED: ClassVar[dict[str, str]]  # the container's options
    TICKS_PER_SECOND: ClassVar[int]
    PRIMING = 0  # samples by which the fragments' sound is late

    _waiting: Any = None  # a video packet, until the next tells how long it lasts
    _packets = 0
    _samples_written = 0
    _last_pts = -1

    @property
    def fps(self) -> Fraction:
        """The nominal rate. Each frame has its own time."""
        seconds = Fraction(max(self.frame_seconds or USUAL_PERIOD, 1 / MAX_FPS))
        return 1 / seconds.limit_denominator(self.TICKS_PER_SECOND * USUAL_FPS)

    def prepare(self, frame: TextFrame) -> Array:
        return raster.yuv420p(frame, self.size, self.font)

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

    @abstractmethod
    def _add_video(self, container: Any) -> Any: ...

    @abstractmethod
    def _add_audio(self, container: Any) -> Any: ...

    @abstractmethod
    def _index_options(self, packets: int) -> dict[str, str]:
        """The container's, for the final copy."""

    def _begin(self, first: TextFrame) -> None:
        super()._begin(first)
        self.size = raster.even(self.size)
        # FFmpeg never holds the file itself: Windows could not remove it after a failure.
        self._fragments = bytearray()
        fragments = SimpleNamespace(write=self._fragments.extend)
        self._container = av.open(fragments, "w", self.CONTAINER, self.FRAGMENTED | AT_ONCE | REPEATABLE)
        self._video = self._video_track(self._container)
        if self.has_sound:
            self._audio = self._add_audio(self._container)
        self._container.start_encoding()
        self._header_bytes = len(self._fragments)

    def _video_track(self, container: Any) -> Any:
        track = self._add_video(container)
        codec = track.codec_context
        codec.options |= BT709
        codec.width, codec.height = self.size
        codec.pix_fmt = "yuv420p"
        codec.time_base = Fraction(1, self.TICKS_PER_SECOND)
        codec.thread_type = "AUTO"
        codec.thread_count = ENCODER_THREADS
        return track

    def _copy_track(self, track: Any, container: Any) -> Any:
        return container.add_stream_from_template(track, opaque=True)

    def _write_frame(self, frame: TextFrame, planes: Array, time: float) -> None:
        self._last_pts = max(round(time * self.TICKS_PER_SECOND), self._last_pts + 1)
        picture = av.VideoFrame.from_numpy_buffer(planes, "yuv420p")
        picture.pts = self._last_pts
        picture.time_base = Fraction(1, self.TICKS_PER_SECOND)
        self._encode_picture(picture)

    def _finish(self) -> None:
        self._encode_picture(None)
        self._mux_waiting(until=round(self.end * self.TICKS_PER_SECOND))
        if self.has_sound:
            self._mux(self._audio.encode(None))
        self._container.close()
        self._write_fragments()
        # With no room for a copy, the fragments are still a complete file.
        with suppress(OSError):
            self.destination.rewrite(self._defragment)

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
        block.pts = self.PRIMING + self._samples_written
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

    def _defragment(self, fragmented: BinaryIO, plain: BinaryIO) -> None:
        failures: list[OSError] = []

        def guarded(method: Callable[..., int], *arguments: object) -> int | None:
            """PyAV would print the errors that reach it in a row."""
            try:
                return method(*arguments)
            except OSError as error:
                failures.append(error)
                return None

        write, seek = partial(guarded, plain.write), partial(guarded, plain.seek)
        output = SimpleNamespace(write=write, seek=seek, tell=plain.tell)
        with (
            av.open(fragmented, "r", self.CONTAINER, NO_DECODING) as source,
            av.open(output, "w", self.CONTAINER, self._index_options(self._packets) | REPEATABLE) as copy,
        ):
            tracks = [self._copy_track(track, copy) for track in source.streams]
            for packet in source.demux():
                if packet.pts is None or failures:
                    break
                assert packet.stream
                if packet.stream.type == "audio":
                    packet.pts = packet.dts = packet.pts - self.PRIMING
                packet.stream = tracks[packet.stream.index]
                copy.mux(packet)
        if failures:
            raise failures[0]
