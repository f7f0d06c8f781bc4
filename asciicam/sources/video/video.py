"""A video as a source: opening it, finding the start, and saying what went wrong."""

import math
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import replace
from itertools import chain, islice

import av

from asciicam.errors import AsciicamError, Notify
from asciicam.options import clock_time
from asciicam.sources.closing import ReleasingSource
from asciicam.sources.source import TICK, Frame, Items, Sound, from_time
from asciicam.sources.tracks import Track
from asciicam.sources.video import parts, seek_index, streams
from asciicam.sources.video.container import Opener
from asciicam.sources.video.demuxer import Demuxer
from asciicam.sources.video.embedded import EmbeddedSubtitles
from asciicam.sources.video.frame_decoder import FrameDecoder
from asciicam.sources.video.interleave import interleaved

# How far before the wanted time to seek, in turn: some formats land late, or between key frames.
RUN_UPS = (0, 2, 8, 32)
# An end that comes this much before the stated one is damage.
SHORT_SECONDS = 0.3
SHORT_SHARE = 0.02
SOUND_GAP = 1.0  # seconds; a longer silence right after a seek may be sound that the seek jumped over


class VideoSource(ReleasingSource):
    """Each `read` opens the container anew, so no state is left over from an earlier position."""

    def __init__(self, opener: Opener, notify: Notify) -> None:
        """Opens the video, and takes `opener` over unless that fails."""
        super().__init__(opener.name, notify, self._release)
        self._opener = opener
        self._caveats: set[str] = set()  # that the user has been told
        self._sampled = False  # for joins
        self._index: seek_index.Index | None = None  # if it has any
        demuxer = self._open()
        self._unused: Demuxer | None = demuxer
        self.origin = demuxer.origin  # the timestamp at which its times begin, in seconds
        self.live = demuxer.live
        self.seekable = opener.repeatable and not self.live
        self.has_sound = demuxer.audio is not None
        self.sound_tracks = [Track(streams.label(stream)) for stream in demuxer.sound_tracks]
        self.sound_track = None if demuxer.audio is None else demuxer.sound_tracks.index(demuxer.audio)
        self._embedded = EmbeddedSubtitles(demuxer, opener, self._reads)
        self.subtitles.inside = self._embedded.scripts
        self.subtitles.frame_rate = 1 / demuxer.usual_gap

    def _release(self) -> None:
        if self._unused:
            self._unused.container.close()
        self._opener.close()

    def _read(self, start: float, sound: bool) -> Items:
        self._embedded.begin(start, self.live)
        with ExitStack() as held:
            demuxer, items = self._positioned(start, sound, held)
            container = demuxer.container
            last = None
            with container.explained():
                for item in self._from_live(items, start, demuxer) if self.live else from_time(items, start):
                    if isinstance(item, Frame):
                        last = item
                        self._report_caveats(demuxer)
                    if last:
                        self._report_skipped(demuxer)
                    yield item
                if container.failure:
                    raise container.failure
                if last is None:
                    raise AsciicamError(f"{self.name} has no frame that can be decoded; {self._opener.advice}")
            self._report_skipped(demuxer)
            self._report_caveats(demuxer)
            self._report_damage(demuxer)
            if not self.live and (self.duration is None or demuxer.retimer.broken):
                self.duration = max(last.time + last.duration, demuxer.retimer.reached)

    def _open(self, start: float = 0.0) -> Demuxer:
        container = self._opener.open(start)
        with container.closed_on_error(), container.explained():
            demuxer = Demuxer(container, self.name, self._opener.may_be_live)
            if demuxer.joinable:
                self._find_joins(demuxer)
        self.duration = self._index.duration if self._index else self.duration or demuxer.duration
        return demuxer

    def _find_joins(self, demuxer: Demuxer) -> None:
        if not self._sampled and seek_index.looks_joined(demuxer):
            self._index = seek_index.Index()
            if not self._opener.may_be_live and (demuxer.container.input.size or 0) <= parts.MEASURED_BYTES:
                self._index.extend(demuxer, math.inf)
        self._sampled = True
        if self._index:
            demuxer.duration = None  # that of one part at best
            demuxer.damaged_packets = 0
            demuxer.seek_byte(0, discontinuous=True)

    def _positioned(self, start: float, sound: bool, held: ExitStack) -> tuple[Demuxer, Iterator[Frame | Sound]]:
        """Decoding that begins at or before `start`; from the very beginning if nothing else works."""

        def opened(at: float = 0.0) -> Demuxer:
            held.close()
            demuxer = self._unused or self._open(at)
            self._unused = None
            held.callback(demuxer.container.close)
            demuxer.choose_sound(self.sound_track)
            demuxer.on_subtitle = self._embedded.gather
            return demuxer

        demuxer = opened()
        for run_up in RUN_UPS:
            target = min(start, (self.duration or math.inf) - demuxer.usual_gap) - run_up
            if target <= 0 or not self.seekable:
                break
            if demuxer.container.discontinuous:
                demuxer = opened(target)
            with suppress(av.FFmpegError):
                if items := self._sought(demuxer, target, start, sound):
                    return demuxer, items
            demuxer = opened()
        return demuxer, interleaved(demuxer, self._frame_decoder(demuxer), sound)

    def _sought(self, demuxer: Demuxer, target: float, start: float, sound: bool) -> Iterator[Frame | Sound] | None:
        """None if the first frame after the seek is later than `start`, or has no known time, or sound was lost."""
        frames = self._frame_decoder(demuxer)
        if not demuxer.container.discontinuous:
            if first := next((timed for timed in demuxer.packets() if timed.packet.stream is demuxer.video), None):
                frames.prime(first)
            if self._index:
                self._index.seek(demuxer, target)
                self.duration = self._index.duration
            else:
                demuxer.seek(target)
        items = interleaved(demuxer, frames, sound)
        read: list[Sound] = []
        for item in items:
            if isinstance(item, Frame):
                demuxer.damaged_packets = 0  # those before the key frame
                if item.time > start + TICK or not frames.timed:
                    return None
                if not (sound and demuxer.audio):
                    return chain([item], items)
                following = [] if read else list(islice(items, 1))
                return None if _skips_sound([*read, *following], start) else chain(read, [item], following, items)
            if item.end > start:
                read.append(item)
        return None

    def _frame_decoder(self, demuxer: Demuxer) -> FrameDecoder:
        return FrameDecoder(demuxer, low_delay=not demuxer.container.sized and not demuxer.duration)

    def _from_live(self, items: Iterator[Frame | Sound], start: float, demuxer: Demuxer) -> Iterator[Frame | Sound]:
        """A download of no stated length may be a recording, so it is read up to `start`, where its time begins."""
        if start and demuxer.container.timed_content and not demuxer.timed_by_arrival:
            return (replace(item, time=max(0.0, item.time - start)) for item in from_time(items, start))
        if start:
            self._notify(f"{self.name} is live, so it starts at the present")
        return items

    def _report_skipped(self, demuxer: Demuxer) -> None:
        while demuxer.container.skipped:
            cause = str(demuxer.container.skipped.popleft()).partition("; ")[0]
            self._notify(f"skipped a segment: {cause}")

    def _report_caveats(self, demuxer: Demuxer) -> None:
        watched = demuxer.container.watched_content
        if watched and len(watched.starts) > 1:
            self._say_once("has another file joined to it, which may be lost or garbled; play them apart")
        if demuxer.late_frames:
            self._say_once("changes its stream numbers: skipped the frame before each change")
        if demuxer.has_icc_profile:
            self._say_once("has an ICC profile, which is not applied to video, so its colours may be off")
        if demuxer.dolby_vision_5:
            self._say_once("is Dolby Vision profile 5, whose colours cannot be converted, so it is drawn in grey")

    def _say_once(self, caveat: str) -> None:
        if caveat not in self._caveats:
            self._caveats.add(caveat)
            self._notify(f"{self.name} {caveat}")

    def _report_damage(self, demuxer: Demuxer) -> None:
        skipped = []
        if count := demuxer.damaged_packets:
            skipped.append(f"{count} broken {'packet' if count == 1 else 'packets'}")
        stated = demuxer.duration
        if stated and stated - demuxer.reached > max(SHORT_SECONDS, SHORT_SHARE * stated):
            skipped.append(f"the last {stated - demuxer.reached:.1f} s of {clock_time(stated)}")
        if skipped:
            self._notify(f"{self.name} is damaged: skipped {' and '.join(skipped)}")


def _skips_sound(beside: list[Frame | Sound], start: float) -> bool:
    """A seek goes to a picture's place in the file, and a lone picture may be stored after most of its sound."""
    return not beside or (isinstance(beside[0], Sound) and beside[0].time > start + SOUND_GAP)
