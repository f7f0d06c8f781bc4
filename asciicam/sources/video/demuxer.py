"""One pass over a container: the packets of its picture and its sound, placed on one timeline."""

from collections.abc import Callable, Iterator
from typing import Any

import av
from av.container import InputContainer

from asciicam.sources.video import streams
from asciicam.sources.video.container import Container
from asciicam.sources.video.timestamps import LEAP_SECONDS, ArrivalClock, Breaks, Retimer, Timed

MAX_READ_ERRORS = 100
# Recordings in these formats are joined by putting one file after another. They state no duration: FFmpeg takes
# the difference of the first and last timestamps.
JOINABLE = ("mpegts", "mpeg")
# Steps back that are not yet a break. Other formats store no decoding times, and FFmpeg's guesses waver.
JOINABLE_BACK_SECONDS = 0.1
OTHER_BACK_SECONDS = 1.0
SILENT_LEAP_SECONDS = 60  # sound runs on through a pause in the picture; without it, a gap may well be one
NO_TIMESTAMPS = 0x80  # among the flags of a format
USUAL_RATE = 25
MIN_RATE = 0.1
MAX_RATE = 1000


class Demuxer:
    def __init__(self, container: Container, name: str, may_be_live: bool) -> None:
        self.container = container
        self.video = streams.choose_video(container.input, name)
        self.sound_tracks = streams.sound_tracks(container.input, self.video)
        self.audio = streams.choose_audio(self.sound_tracks)
        self.subtitles = [stream for stream in container.input.streams.subtitles if stream.codec_context]
        self.on_subtitle: Callable[[Any, float], None] | None = None  # hears their packets, and the timeline's shift
        self.usual_gap = 1 / min(max(float(self.video.guessed_rate or USUAL_RATE), MIN_RATE), MAX_RATE)
        self.damaged_packets = 0
        self.late_frames = 0  # that were left out
        self.has_icc_profile = False  # known once a frame is decoded
        self.dolby_vision_5 = streams.is_dolby_vision_5(self.video)
        self.format = container.input.format.name
        self._ticks = {stream.index: float(stream.time_base or 0) for stream in container.input.streams}
        self.origin, self.duration = self._extent()
        self.live = may_be_live and not self.duration and not container.sized
        self.joinable = self.format in JOINABLE and container.sized
        self._shift = container.begins_at - self.origin
        self._others_reached = 0.0  # by the streams that are not played, which count in the duration too
        self._clock = ArrivalClock(self.usual_gap) if container.timed_content and self._has_no_clock() else None
        self.retimer = Retimer(self._shift, self._breaks(container.discontinuous))

    @property
    def reached(self) -> float:
        return max(self.retimer.reached, self._others_reached)

    @property
    def timed_by_arrival(self) -> bool:
        return self._clock is not None

    def choose_sound(self, index: int | None) -> None:
        """If it has that track. The timeline stays that of the default one."""
        if index is not None and 0 <= index < len(self.sound_tracks):
            self.audio = self.sound_tracks[index]

    def seek(self, time: float) -> None:
        """Go to a key frame, which most formats can promise to be no later than `time`."""
        self.container.input.seek(int((time - self._shift) / (self._ticks[self.video.index] or 1)), stream=self.video)
        self.retimer = Retimer(self._shift, self._breaks(discontinuous=False))

    def seek_byte(self, position: int, shift: float | None = None, discontinuous: bool = False) -> None:
        """For formats that can be read from anywhere. `shift` is that of the recording there, if not the first."""
        self.container.input.seek(position, unsupported_byte_offset=True)
        self.late_frames = 0
        self.retimer = Retimer(self._shift if shift is None else shift, self._breaks(discontinuous))

    def packets(self) -> Iterator[Timed]:
        chosen = {stream.index for stream in (self.video, self.audio) if stream is not None}
        subtitles = {stream.index for stream in self.subtitles}
        packets = self._undamaged_packets()
        for packet in self._in_place(packets) if self.format == "mpegts" else packets:
            tick = self._ticks[packet.stream_index]
            if self.on_subtitle and packet.stream_index in subtitles:
                self.on_subtitle(packet, self._shift)
            if packet.stream_index not in chosen:
                end = ((packet.pts or 0) + (packet.duration or 0)) * tick + self._shift
                self._others_reached = max(self._others_reached, end)
            elif self._clock and self.container.timed_content:
                yield self._clock.place(packet, self.container.timed_content.arrival(packet.pos or 0))
            else:
                yield self.retimer.place(packet, tick, self.usual_gap if packet.stream is self.video else 0.0)

    def _undamaged_packets(self) -> Iterator[Any]:
        for _ in range(MAX_READ_ERRORS):
            try:
                for packet in self.container.input.demux():
                    if packet.size:
                        yield packet
                return
            except av.error.InvalidDataError, av.error.PatchWelcomeError:
                # A multipart stream ends in a boundary with no part after it, which FFmpeg takes for damage.
                self.damaged_packets += self.format != "mpjpeg"
            except IndexError:
                return  # PyAV trips at the very end over a stream that appeared on the way

    def _in_place(self, packets: Iterator[Any]) -> Iterator[Any]:
        """When a stream goes on under a new number, FFmpeg holds back its last packet until it is too late."""
        positions: dict[int, int] = {}
        for packet in packets:
            if packet.pos is None:
                yield packet
            elif packet.pos >= positions.get(packet.stream_index, 0):
                positions[packet.stream_index] = packet.pos
                yield packet
            elif packet.stream is self.video:
                self.late_frames += 1

    def _extent(self) -> tuple[float, float | None]:
        """The first timestamp and the duration, in seconds."""
        whole = self.container.input
        origin = (whole.start_time or 0) / av.time_base
        duration = whole.duration / av.time_base if whole.duration else None
        if duration and 0 < origin < duration and _is_matroska_by_ffmpeg(whole):
            return origin, duration - origin  # it states where its timestamps end
        if self.format != "mpegts":
            return origin, duration
        # Each programme of a broadcast has a clock of its own.
        starts = []
        ends = []
        for stream in (self.video, self.audio):
            if stream is not None and stream.start_time is not None:
                starts.append(stream.start_time * self._ticks[stream.index])
                ends.append(starts[-1] + (stream.duration or 0) * self._ticks[stream.index])
        if not starts:
            return origin, duration
        return min(starts), (max(ends) - min(starts) or None) if self.container.sized else None

    def _has_no_clock(self) -> bool:
        """FFmpeg makes up 25 frames a second for these."""
        bare = self.container.input.format.flags & NO_TIMESTAMPS
        return bool(bare) or self.format == "mpjpeg" or self.format.endswith("_pipe")

    def _breaks(self, discontinuous: bool) -> Breaks:
        broadcast = self.format in (*JOINABLE, "hls")
        back = JOINABLE_BACK_SECONDS if broadcast else OTHER_BACK_SECONDS
        if self.duration and not discontinuous:
            return Breaks(back, LEAP_SECONDS, self.duration)
        # A screen recording in WebM has no duration, and no frames while nothing moves.
        if broadcast or (self.live and "webm" not in self.format):
            return Breaks(back, LEAP_SECONDS if self.audio or self.live else SILENT_LEAP_SECONDS)
        return Breaks(back)


def _is_matroska_by_ffmpeg(container: InputContainer) -> bool:
    return "matroska" in container.format.name and streams.tags_of(container).get("encoder", "").startswith("Lavf")
