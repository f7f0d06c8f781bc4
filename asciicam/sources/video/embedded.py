"""The subtitle tracks inside a video.

Cues are gathered as their packets go by, which needs no second reading, and works in a pipe. A seek jumps over those
that began earlier, so a thread looks back for them.
"""

import math
import threading
from collections.abc import Generator
from contextlib import closing, suppress
from functools import partial
from typing import Any, NamedTuple

import av
from av.stream import Discard, Disposition

from asciicam.errors import AsciicamError
from asciicam.sources.closing import Reads
from asciicam.sources.subtitles.cues import Script
from asciicam.sources.subtitles.packets import cue_of
from asciicam.sources.tracks import Track
from asciicam.sources.video import streams
from asciicam.sources.video.container import Opener
from asciicam.sources.video.demuxer import Demuxer
from asciicam.sources.video.parts import MEASURED_BYTES
from asciicam.threads import spawn

# How far to look back: as far as these bytes last, between these seconds. The nearest are read first.
LOCAL_BYTES = 64_000_000
REMOTE_BYTES = 8_000_000
NEAR_SECONDS = 30
FAR_SECONDS = 600
LATE_SECONDS = 2  # by which a cue's packet may be stored after its picture


class Span(NamedTuple):
    first: float
    last: float

    def without(self, other: Span) -> list[Span]:
        parts = Span(max(self.first, other.last), self.last), Span(self.first, min(self.last, other.first))
        return [part for part in parts if part.last > part.first]


class EmbeddedSubtitles:
    def __init__(self, demuxer: Demuxer, opener: Opener, reads: Reads) -> None:
        self._opener = opener
        self._reads = reads
        self._scripts = {stream.index: _EmbeddedScript(stream, self) for stream in demuxer.subtitles}
        self._reach = _reach(demuxer, opener)
        self._start = 0.0  # of the latest read, or the time that has been looked ahead to
        self._known = Span(0, 0)  # what the last search covered; the next seek is often near
        self._offset = 0.0  # seconds that a live read leaves out of its times
        self._wanted = False  # whether a track has been chosen
        self._patient = False  # whether reads wait for the looking back
        self._search: threading.Thread | None = None  # the latest; an earlier one gives up
        self._lock = threading.Lock()

    @property
    def scripts(self) -> list[Script]:
        return list(self._scripts.values())

    def begin(self, start: float, live: bool) -> None:
        """A read begins. The times of a live one start over."""
        if live:
            self._offset = start
            for script in self.scripts:
                script.clear()
        self._move_to(start)

    def look_ahead(self, seconds: float) -> None:
        if self._reach and seconds + LATE_SECONDS > self._start:
            self._move_to(seconds + NEAR_SECONDS)

    def gather(self, packet: Any, shift: float) -> None:
        script = self._scripts.get(packet.stream_index)
        if script and script.track.text and (cue := cue_of(packet, shift - self._offset)):
            script.add(cue)

    def want(self) -> None:
        if not self._wanted:
            self._wanted = True
            self._look_back()

    def wait(self) -> None:
        self._patient = True
        if search := self._search:
            search.join()

    def _move_to(self, start: float) -> None:
        self._start = start
        self._look_back()
        if self._patient:
            self.wait()

    def _look_back(self) -> None:
        with self._lock:
            if not self._wanted or not self._reach:
                return
            if self._reach == math.inf:
                self._reach = 0  # once is enough
                whole = Span(0, math.inf)
                spans = [whole]
            else:
                whole = Span(max(0, self._start - self._reach), self._start)
                near = max(0, self._start - NEAR_SECONDS)
                spans = [*Span(near, whole.last).without(self._known), *Span(whole.first, near).without(self._known)]
            if spans:
                self._search = spawn(partial(self._search_in, whole, spans), "subtitles")

    def _search_in(self, whole: Span, spans: list[Span]) -> None:
        """`spans` are what is not yet known of `whole`."""
        # The read of the frames meets the same trouble, and reports it.
        with suppress(AsciicamError, av.FFmpegError), closing(self._reads.track(self._steps(spans))) as steps:
            for _ in steps:
                with self._lock:
                    if self._search is not threading.current_thread():
                        return
            self._known = whole

    def _steps(self, spans: list[Span]) -> Generator[float]:
        """Reads those times for their cues, and gives the time of each picture on the way."""
        with closing(self._opener.open()) as container:
            demuxer = Demuxer(container, self._opener.name, self._opener.may_be_live)
            demuxer.on_subtitle = self.gather
            for stream in container.input.streams:
                if stream.index not in self._scripts:
                    stream.discard = Discard.all
            for first, last in spans:
                if last < math.inf:
                    demuxer.video.discard = Discard.nonkey  # cues may be hours apart, so pictures tell when to stop
                    demuxer.seek(first)
                for timed in demuxer.packets():
                    time = timed.time or 0.0
                    if time > last + LATE_SECONDS:
                        break
                    yield time


class _EmbeddedScript(Script):
    def __init__(self, stream: Any, owner: EmbeddedSubtitles) -> None:
        text = bool(stream.codec_context.codec.text_sub)
        label = streams.label(stream) + ("" if text else " (pictures)")
        default = bool(stream.disposition & (Disposition.default | Disposition.forced))
        super().__init__(Track(label, text), default, description=label)
        self._owner = owner

    def load(self) -> None:
        self._owner.want()

    def look_ahead(self, seconds: float) -> None:
        self._owner.look_ahead(seconds)

    def wait(self) -> None:
        self._owner.wait()


def _reach(demuxer: Demuxer, opener: Opener) -> float:
    """Seconds to look back: all of them where that is cheap, and none where there is no second reading."""
    if demuxer.live or not opener.repeatable:
        return 0
    if not demuxer.container.sized:
        return FAR_SECONDS  # a seek has to read up to its place anyway
    size = demuxer.container.input.size or 0
    remote = opener.may_be_live
    indexed = "mp4" in demuxer.format and not remote  # its cues can be read without what lies between them
    if indexed or size <= (REMOTE_BYTES if remote else MEASURED_BYTES):
        return math.inf
    seconds = (demuxer.duration or 0) * (REMOTE_BYTES if remote else LOCAL_BYTES) / size
    return min(max(seconds, NEAR_SECONDS), FAR_SECONDS)
