"""Choosing the picture and the sound among a container's streams."""

import io
import re
from contextlib import suppress

import av
from av import AudioStream, VideoStream
from av.container import InputContainer
from av.stream import Disposition, Stream

from asciicam.errors import AsciicamError, printable
from asciicam.options import clock_seconds
from asciicam.sources.source import check_size

UNDETERMINED = "und"  # among the codes of languages
LONGEST_LABEL = 60
# A track of stills has no more frames than this, beside one that has several times as many.
MOST_STILLS = 16
STILLS_SHARE = 0.25
IPT = 15  # among FFmpeg's colour spaces
DOLBY_RECORD = re.compile(rb"dvcC.{0,8}?[\1-\3]\0[\x0a\x0b]", re.DOTALL)  # a version, and then profile 5


def choose_video(container: InputContainer, name: str) -> VideoStream:
    """One that moves, and then as ffmpeg chooses: one marked as the default, and then the largest."""
    videos = [stream for stream in container.streams.video if not stream.disposition & Disposition.attached_pic]
    if not videos:
        content = "has sound but no video" if container.streams.audio else "has no video"
        raise AsciicamError(f"{name} {content}; name a video or a picture")
    videos = [stream for stream in videos if stream.codec_context]
    if not videos:
        raise AsciicamError(f"{name} has video in a codec that FFmpeg cannot decode; convert it first")
    video = max(_moving(videos, container), key=lambda stream: (_is_default(stream), pixels(stream)))
    check_size(name, video.codec_context.width, video.codec_context.height)
    return video


def sound_tracks(container: InputContainer, video: VideoStream) -> list[AudioStream]:
    """Those of the picture's own programme."""
    tracks = [stream for stream in container.streams.audio if stream.codec_context]
    if container.format.name == "mpegts" and tracks:
        # PyAV lists no programmes, but FFmpeg looks within a related stream's before it looks anywhere else.
        own = container.streams.best("audio", video)
        if own is None:
            # It passes over tracks that are yet to be heard.
            tracks = [track for track in tracks if not track.codec_context.sample_rate]
        elif container.streams.best("video", own) is not video:
            tracks = []
        else:
            # A programme's streams are numbered in a row.
            tracks = [track for track in tracks if track is own or video.index < track.index < own.index]
    return tracks


def choose_audio(tracks: list[AudioStream]) -> AudioStream | None:
    """The default one, or else the first."""
    return max(tracks, key=_is_default, default=None)


def label(stream: Stream) -> str:
    """Its language and its title, or else its codec."""
    tags = tags_of(stream)
    language = tags.get("language", UNDETERMINED)
    words = [] if language == UNDETERMINED else [language]
    words.append(tags.get("title") or tags.get("name", ""))
    if stream.disposition & Disposition.forced:
        words.append("forced")
    codec = stream.codec_context.codec.canonical_name if stream.codec_context else "unknown"
    return printable(", ".join(filter(None, words))[:LONGEST_LABEL]) or codec


def tags_of(owner: Stream | InputContainer) -> dict[str, str]:
    """By their names in lower case, since formats differ in that."""
    return {name.lower(): value.strip() for name, value in owner.metadata.items()}


def pixels(stream: VideoStream) -> int:
    return stream.codec_context.width * stream.codec_context.height


def is_dolby_vision_5(stream: VideoStream) -> bool:
    """Its planes are not YCbCr, as those of the other profiles are."""
    codec = stream.codec_context
    if codec.colorspace == IPT:
        return True
    if codec.name != "hevc" or codec.pix_fmt != "yuv420p10le":
        return False
    # PyAV does not give the record that states the profile, but FFmpeg copies it into a header that it writes.
    header = io.BytesIO()
    with suppress(av.FFmpegError, ValueError), av.open(header, "w", "matroska") as copy:
        copy.add_stream_from_template(stream, opaque=True)
        copy.start_encoding()
    return bool(DOLBY_RECORD.search(header.getvalue()))


def _moving(videos: list[VideoStream], container: InputContainer) -> list[VideoStream]:
    """A phone's motion clip also has a track of a few larger stills."""
    counts = [_frame_count(stream, container) for stream in videos]
    few = min(MOST_STILLS, STILLS_SHARE * max(counts))
    return [stream for stream, count in zip(videos, counts, strict=True) if not 0 < count <= few]


def _frame_count(stream: VideoStream, container: InputContainer) -> float:
    """Roughly, or 0 if it cannot be told."""
    seconds = (container.duration or 0) / av.time_base
    with suppress(KeyError, ValueError):
        seconds = clock_seconds(stream.metadata["DURATION"])  # Matroska has it only as a tag
    return stream.frames or seconds * float(stream.average_rate or 0)


def _is_default(stream: AudioStream | VideoStream) -> bool:
    return bool(stream.disposition & Disposition.default)
