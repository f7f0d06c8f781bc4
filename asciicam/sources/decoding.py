"""One pass over a container: its packets decoded into frames and sound on one tidy timeline."""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import av
from av.container import InputContainer
from av.stream import Disposition

from asciicam.errors import AsciicamError
from asciicam.sources.base import SAMPLE_RATE, SOUND_LEAD, Frame, Sound, check_size
from asciicam.sources.video_image import Orientation, VideoImage

MOST_HELD_PACKETS = 120  # while waiting for sound that may have ended
MOST_READ_ERRORS = 100
BREAK_SECONDS = 10  # a longer gap that leads past the stated end is a wrong timestamp
FULL_HD = 1920 * 1080
ALPHA_DECODERS = {"vp8": "libvpx", "vp9": "libvpx-vp9"}  # FFmpeg's own drop the alpha


class Decoding:
    def __init__(self, container: InputContainer, name: str, low_delay: bool) -> None:
        self.container = container
        videos = [s for s in container.streams.video if not s.disposition & Disposition.attached_pic]
        if not videos:
            content = "has sound but no video" if container.streams.audio else "has no video"
            raise AsciicamError(f"{name} {content}; name a video or a picture")
        if not (videos := [stream for stream in videos if stream.codec_context]):
            raise AsciicamError(f"{name} has video in a codec that FFmpeg cannot decode; convert it first")
        # As ffmpeg chooses: a stream marked as the default, and then the largest.
        self.video = max(videos, key=lambda s: (bool(s.disposition & Disposition.default), _pixels(s)))
        check_size(name, self.video.codec_context.width, self.video.codec_context.height)
        sounds = [stream for stream in container.streams.audio if stream.codec_context]
        self.audio = max(sounds, key=lambda s: bool(s.disposition & Disposition.default), default=None)
        self.duration = container.duration / av.time_base if container.duration else None
        self.damaged_packets = 0
        self.reached = 0.0  # the end of the last packet of any stream
        self.timed = True  # whether frames carry timestamps, without which a seek lands nowhere known

        self._decoder: Any = self.video.codec_context
        has_alpha = {key.lower(): value for key, value in self.video.metadata.items()}.get("alpha_mode") == "1"
        if has_alpha and self._decoder.name in ALPHA_DECODERS:
            self._decoder = av.CodecContext.create(ALPHA_DECODERS[self._decoder.name], "r")
        self._decoder.thread_type = "SLICE" if low_delay and not self.duration else "AUTO"
        if _pixels(self.video) >= FULL_HD:
            # No frame is predicted from these, and their block edges are far smaller than a cell.
            self._decoder.options = {"skip_loop_filter": "noref"}
        self._time_base = self.video.time_base
        self._origin = (container.start_time or 0) / av.time_base
        self._usual_gap = 1 / min(max(float(self.video.guessed_rate or 25), 0.1), 1000)
        self._pixel_aspect = float(self.video.sample_aspect_ratio or 1)
        self._orientation: Orientation | None = None
        self._last: Frame | None = None
        self._resampler: av.AudioResampler | None = None
        self._sound_end = 0.0

    def seek(self, time: float) -> None:
        """Go to a key frame, which most formats can promise to be no later than `time`."""
        # Only the first packet names the encoder, and the decoder needs that to work around its bugs.
        with suppress(av.FFmpegError):
            self._decoder.decode(next(self.container.demux(self.video)))
        self.container.seek(int((time + self._origin) / (self.video.time_base or 1)), stream=self.video)
        self._decoder.flush_buffers()

    def items(self, sound: bool) -> Iterator[Frame | Sound]:
        """With sound, video packets wait until the sound is ahead of them."""
        held: deque[Any] = deque()
        audio = self.audio if sound else None
        for packet in self._packets():
            if packet.stream is self.video:
                held.append(packet)
            elif audio and packet.stream is audio:
                yield from self._sounds(packet)
            while held and (
                not audio or len(held) > MOST_HELD_PACKETS or self._time(held[0]) + SOUND_LEAD <= self._sound_end
            ):
                yield from self._frames(held.popleft())
        for packet in (*held, None):
            yield from self._frames(packet)

    def _packets(self) -> Iterator[Any]:
        for _ in range(MOST_READ_ERRORS):
            try:
                for packet in self.container.demux():
                    if packet.size:
                        length = _seconds(packet.duration or 0, packet.time_base)
                        self.reached = max(self.reached, self._time(packet) + length)
                        yield packet
                return
            except (av.error.InvalidDataError, av.error.PatchWelcomeError):
                self.damaged_packets += 1
            except IndexError:
                return  # PyAV trips at the very end over a stream that appeared on the way

    def _time(self, packet: Any) -> float:
        stamp = packet.dts if packet.pts is None else packet.pts
        return self.reached if stamp is None else _seconds(stamp, packet.time_base) - self._origin

    def _frames(self, packet: Any) -> Iterator[Frame]:
        try:
            decoded = self._decoder.decode(packet)
        except av.FFmpegError:
            self.damaged_packets += 1
            return
        for frame in decoded:
            self.damaged_packets += frame.is_corrupt
            if self._orientation is None:
                self._orientation = Orientation.of(frame)
            duration = _seconds(frame.duration, self._time_base)
            duration = duration if 0 < duration < (self.duration or BREAK_SECONDS) + 1 else self._usual_gap
            image = VideoImage(frame, self._orientation, self._pixel_aspect)
            self._last = Frame(image, self._frame_time(frame.pts), duration)
            yield self._last

    def _frame_time(self, stamp: int | None) -> float:
        """Later than the last frame's, even if timestamps are missing, repeated, or start over."""
        expected = self._last.time + self._last.duration if self._last else 0.0
        if stamp is None:
            self.timed = False
            return expected
        time = _seconds(stamp, self._time_base) - self._origin
        if self._last is None:
            return max(0.0, time)
        if time < self._last.time - 1 or time > max(expected + BREAK_SECONDS, (self.duration or 0) + 1):
            self._origin += time - expected
            return expected
        return time if time > self._last.time else self._last.time + self._usual_gap / 4

    def _sounds(self, packet: Any) -> Iterator[Sound]:
        try:
            for frame in packet.decode():
                time = self._sound_end if frame.time is None else frame.time - self._origin
                frame.pts = None
                for converted in self._resample(frame):
                    sound = Sound(converted.to_ndarray().reshape(-1, 2), time)
                    time = self._sound_end = sound.end
                    yield sound
        except (av.FFmpegError, ValueError):
            self.damaged_packets += 1

    def _resample(self, frame: av.AudioFrame) -> list[av.AudioFrame]:
        with suppress(ValueError):  # the format has changed, as between a programme and its adverts
            if self._resampler:
                return self._resampler.resample(frame)
        self._resampler = av.AudioResampler("s16", "stereo", SAMPLE_RATE)
        return self._resampler.resample(frame)


def _seconds(ticks: int, time_base: Any) -> float:
    """Many times faster than multiplying by the fraction itself."""
    return float(ticks * time_base.numerator / time_base.denominator) if time_base else 0.0


def _pixels(stream: av.VideoStream) -> int:
    return stream.codec_context.width * stream.codec_context.height
