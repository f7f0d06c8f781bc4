"""Video packets into frames: upright, in proportion, deinterlaced, and each later than the last."""

from contextlib import suppress
from typing import Any

import av
from av import VideoFrame

from asciicam.sources.source import Frame
from asciicam.sources.video import streams
from asciicam.sources.video.demuxer import Demuxer
from asciicam.sources.video.filters import Decoded, Deinterlacer, has_icc_profile, orientation_of
from asciicam.sources.video.scaling import Orientation, VideoImage
from asciicam.sources.video.timestamps import LEAP_SECONDS, Timed

SECOND = 10**9  # the unit in which times pass through the decoder, which only copies them
LATEST = 10**9  # seconds that still fit a timestamp
FULL_HD = 1920 * 1080
ALPHA_DECODERS = {"vp8": "libvpx", "vp9": "libvpx-vp9"}  # FFmpeg's own drop the alpha
PROGRESSIVE = 1  # among FFmpeg's field orders; the interlaced ones follow it
MIXED_CODECS = ("h264", "hevc", "mpeg2video", "vc1")  # which flag each frame, as film and video may alternate
REPEAT_SECONDS = 1  # a frame this little behind the last has a repeated timestamp, and one further a wrong one
REPEAT_SHARE = 0.25  # of the usual gap, by which a repeated timestamp is moved on
MAX_RECENT_BYTES = 16_000_000
PACKET_BYTES = 1000  # what an empty one costs to keep


class FrameDecoder:
    def __init__(self, demuxer: Demuxer, low_delay: bool) -> None:
        self.timed = False  # whether the first frame had a timestamp, without which a seek lands nowhere known
        self._demuxer = demuxer
        self._codec = _codec_for(demuxer.video, low_delay)
        # AVI stores only decoding times, and for these codecs FFmpeg's guesses at the others are out of order.
        self._times_are_guessed = demuxer.format == "avi" and self._codec.name in ("h264", "hevc")
        self._deinterlacer = Deinterlacer(every_frame=_is_wholly_interlaced(demuxer.video))
        self._orientation: Orientation | None = None
        self._last: Decoded | None = None
        self._pixel_aspect = float(demuxer.video.sample_aspect_ratio or 1)
        # A container that contradicts the codec does so on purpose.
        self._aspect_is_fixed = self._pixel_aspect != float(self._codec.sample_aspect_ratio or 1)
        self._recent = _Recent()
        self._repeats: set[int] = set()  # the timestamps of frames that will come out a second time

    def prime(self, first: Timed) -> None:
        """Before a seek. Only the first packet names the encoder, whose bugs the decoder has to work around."""
        with suppress(av.FFmpegError):
            self._codec.decode(first.packet)
        self._codec.flush_buffers()

    def decode(self, timed: Timed) -> list[Frame]:
        packet = timed.packet
        packet.pts = _stamp(timed.time)
        packet.dts = _stamp(timed.decoding_time)
        packet.duration = _stamp(timed.duration) or 0
        self._recent.add(packet)
        return self._finished(self._decode(packet))

    def flush(self) -> list[Frame]:
        return self._finished(self._decode(None), flush=True)

    def overdue(self, time: float) -> list[Frame]:
        """Frames from before `time` that are waiting for a next packet, which in a slide show is long in coming.

        A decoder gives them up only if told that the stream has ended, so it is then fed its recent packets again.
        """
        if not any(stamp <= time * SECOND for stamp in self._recent.pending):
            return self._finished([], flush=True)
        drained = [frame for frame in self._decode(None) if frame.pts is not None]
        due = [frame for frame in drained if frame.pts <= time * SECOND]
        self._recent.pending = {frame.pts for frame in drained[len(due) :]}
        self._repeats = {packet.pts for packet in self._recent.packets} - self._recent.pending
        self._codec.flush_buffers()
        for packet in self._recent.packets:
            due += self._decode(packet)
        return self._finished(due, flush=True)

    def _decode(self, packet: Any) -> list[Any]:
        try:
            frames: list[Any] = self._codec.decode(packet)
        except av.FFmpegError:
            self._demuxer.damaged_packets += 1
            return []
        if not self._repeats:
            return frames
        fresh = [frame for frame in frames if frame.pts not in self._repeats]
        self._repeats -= {frame.pts for frame in frames}
        return fresh

    def _finished(self, frames: list[VideoFrame], flush: bool = False) -> list[Frame]:
        ready = []
        for frame in frames:
            self._demuxer.damaged_packets += frame.is_corrupt
            self._recent.came_out(frame)
            if self._orientation is None:
                self._orientation = orientation_of(frame)
                self._demuxer.has_icc_profile = has_icc_profile(frame)
            # The decoder learns of a new aspect a few frames before the key frame that brings it comes out.
            if not self._aspect_is_fixed and (frame.key_frame or self._last is None):
                self._pixel_aspect = float(self._codec.sample_aspect_ratio or 1)
            self._last = Decoded(frame, self._time_of(frame), self._duration_of(frame), self._pixel_aspect)
            ready += self._deinterlacer.push(self._last)
        if flush:
            ready += self._deinterlacer.flush()
        orientation = self._orientation or Orientation()
        grey = self._demuxer.dolby_vision_5
        return [
            Frame(VideoImage(each.frame, orientation, each.pixel_aspect, grey), each.time, each.duration)
            for each in ready
        ]

    def _time_of(self, frame: VideoFrame) -> float:
        """Later than the last frame's, even if timestamps are missing or repeated."""
        last = self._last
        expected = last.time + last.duration if last else 0.0
        stamp = frame.dts if self._times_are_guessed else frame.pts
        if stamp is None:
            return expected
        time = stamp / SECOND
        if last is None:
            self.timed = True
            return max(0.0, time)
        if time > last.time:
            return time
        return expected if time < last.time - REPEAT_SECONDS else last.time + self._demuxer.usual_gap * REPEAT_SHARE

    def _duration_of(self, frame: VideoFrame) -> float:
        duration = frame.duration / SECOND
        longest = (self._demuxer.duration or LEAP_SECONDS) + 1
        return duration if 0 < duration < longest else self._demuxer.usual_gap


class _Recent:
    """The packets since the last key frame that came out, which can put a decoder back in the state it was in."""

    def __init__(self) -> None:
        self.packets: list[Any] = []
        self.pending: set[int] = set()  # the timestamps of those whose frames have not come out
        self._bytes = 0

    def add(self, packet: Any) -> None:
        if packet.pts is not None and (self.packets or packet.is_keyframe):
            self.packets.append(packet)
            self.pending.add(packet.pts)
            self._bytes += packet.size + PACKET_BYTES
        if self._bytes > MAX_RECENT_BYTES:
            self._drop(len(self.packets))

    def came_out(self, frame: VideoFrame) -> None:
        self.pending.discard(frame.pts)
        if frame.key_frame:
            self._drop(next((index for index, packet in enumerate(self.packets) if packet.pts == frame.pts), 0))

    def _drop(self, count: int) -> None:
        for packet in self.packets[:count]:
            self.pending.discard(packet.pts)
            self._bytes -= packet.size + PACKET_BYTES
        del self.packets[:count]


def _stamp(time: float | None) -> int | None:
    return None if time is None or abs(time) > LATEST else round(time * SECOND)


def _is_wholly_interlaced(stream: av.VideoStream) -> bool:
    codec = stream.codec_context
    return codec.field_order > PROGRESSIVE and codec.name not in MIXED_CODECS


def _codec_for(stream: av.VideoStream, low_delay: bool) -> Any:
    codec: Any = stream.codec_context
    if streams.tags_of(stream).get("alpha_mode") == "1" and codec.name in ALPHA_DECODERS:
        codec = av.CodecContext.create(ALPHA_DECODERS[codec.name], "r")
    codec.thread_type = "SLICE" if low_delay else "AUTO"
    if streams.pixels(stream) >= FULL_HD:
        # No frame is predicted from these, and their block edges are far smaller than a cell.
        codec.options = {"skip_loop_filter": "noref"}
    return codec
