"""The headers (`EXT-X-MAP`) of segments in fragmented MP4. FFmpeg would decode every segment by the first one."""

import io
import math
from collections import Counter
from typing import Any, NamedTuple

import av
from av.container import InputContainer

from asciicam.errors import AsciicamError
from asciicam.sources.io.content import Unavailable
from asciicam.sources.video.container import OPTIONS

TS_CODECS = {"h264", "hevc", "aac", "ac3", "eac3", "mp3", "opus"}
TS_OPTIONS = {"mpegts_copyts": "1", "mpegts_flags": "initial_discontinuity", "avoid_negative_ts": "disabled"}
RESTART_SECONDS = 0.3  # a smaller step back is an overlap
TS_PADDING = b"\x47\x1f\xff\x10".ljust(188, b"\xff")  # a null packet


class _Format(NamedTuple):
    """All that decoding a stream depends on."""

    codec: str
    details: tuple[object, ...]


class Headers:
    """Where they may change, segments are remuxed to MPEG-TS, in which each describes itself."""

    def __init__(self, name: str) -> None:
        self.may_remux = False
        self.remuxed_tracks: set[str] = set()
        self._name = name
        self._latest: dict[str, bytes] = {}  # by track
        self._offsets = [0.0]  # seconds added to the timestamps: at first, and after each time that they start over
        self._restarts: Counter[str] = Counter()  # that each track has met
        self._ends: dict[str, float] = {}  # of each track's last segment, with its offset

    def take(self, track: str, header: bytes) -> bytes:
        """What FFmpeg gets in its place."""
        if b"moov" not in header:
            return header
        if track in self._latest:
            self._check_change(track, header)
        elif self.may_remux and all(each.codec in TS_CODECS for each in _formats(header)):
            self.remuxed_tracks.add(track)
        else:
            self.may_remux = False  # MPEG-TS wraps timestamps, so the next track would lose step with this one
        self._latest[track] = header
        return TS_PADDING if track in self.remuxed_tracks else header

    def remuxed(self, track: str, segment: bytes) -> bytes:
        result = io.BytesIO()
        try:
            with _opened(self._latest[track] + segment) as mp4:
                packets = [packet for packet in mp4.demux(_streams(mp4)) if packet.size]
                options = TS_OPTIONS | {"output_ts_offset": f"{self._offset(track, packets):f}"}
                with av.open(result, "w", "mpegts", options=options) as ts:
                    copies = {stream: ts.add_stream_from_template(stream) for stream in _streams(mp4)}
                    for packet in packets:
                        packet.stream = copies[packet.stream]
                        ts.mux(packet)
        except av.FFmpegError, ValueError:
            raise Unavailable(f"{self._name} has a segment that is damaged") from None
        return result.getvalue()

    def _offset(self, track: str, packets: list[Any]) -> float:
        """FFmpeg reads whichever track is behind, so one that started over would run on alone."""
        leading = [packet for packet in packets if packet.stream.type == "video"] or packets
        first = min(float((packet.pts or 0) * packet.time_base) for packet in leading)
        end = max(float(((packet.pts or 0) + (packet.duration or 0)) * packet.time_base) for packet in leading)
        if first + self._offsets[self._restarts[track]] < self._ends.get(track, -math.inf) - RESTART_SECONDS:
            self._restarts[track] += 1
            if self._restarts[track] == len(self._offsets):
                self._offsets.append(max(self._ends.values()) - first)
        offset = self._offsets[self._restarts[track]]
        self._ends[track] = end + offset
        return offset

    def _check_change(self, track: str, header: bytes) -> None:
        old = _formats(self._latest[track])
        new = _formats(header)
        same_codecs = {each.codec for each in new} <= {each.codec for each in old}
        if new != old and not (track in self.remuxed_tracks and same_codecs):
            raise AsciicamError(f"{self._name} changes its format part-way (EXT-X-MAP) in a way that is not supported")


def _opened(data: bytes) -> InputContainer:
    mp4: InputContainer = av.open(io.BytesIO(data), "r", "mp4", options=OPTIONS)
    return mp4


def _streams(mp4: InputContainer) -> list[Any]:
    return [stream for stream in (*mp4.streams.video, *mp4.streams.audio) if stream.codec_context]


def _formats(header: bytes) -> list[_Format]:
    try:
        with _opened(header) as mp4:
            return list(map(_format_of, _streams(mp4)))
    except av.FFmpegError:
        return []


def _format_of(stream: Any) -> _Format:
    context = stream.codec_context
    return _Format(context.codec.canonical_name, (stream.id, stream.time_base, context.extradata))
