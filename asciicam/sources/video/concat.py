"""Whole files that were joined end to end, played in turn on one timeline."""

import math
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace

from asciicam.errors import AsciicamError, Notify
from asciicam.sources.closing import ReleasingSource
from asciicam.sources.source import Frame, Items, from_time
from asciicam.sources.video.container import Opener
from asciicam.sources.video.video import VideoSource


class ConcatSource(ReleasingSource):
    def __init__(self, whole: Opener, parts: Sequence[Opener], notify: Notify) -> None:
        """Takes `whole` over. A part that cannot be opened is left out, with a notice."""
        super().__init__(whole.name, notify, whole.close)
        self._durations: dict[Opener, float | None] = {}  # of each part, in order
        failures = []
        for part in parts:
            try:
                with VideoSource(part, notify) as video:
                    self._durations[part] = video.duration
                    self.has_sound |= video.has_sound
                    if not self.sound_tracks:
                        self.sound_tracks = video.sound_tracks
                        self.sound_track = video.sound_track
            except AsciicamError as error:
                failures.append(error)
        if not self._durations:
            raise failures[0]
        if failures:
            notify(f"{self.name} is damaged: skipped {len(failures)} of the {len(parts)} files that are joined in it")
        self._add_up()

    def _read(self, start: float, sound: bool) -> Items:
        return from_time(self._in_turn(start, sound), start)

    def _in_turn(self, start: float, sound: bool) -> Items:
        offset = 0.0  # at which the part begins
        *_, last = self._durations
        for part, duration in self._durations.items():
            if part is last or start < offset + (duration or math.inf):
                yield from self._play(part, offset, start, sound)
            offset += self._durations[part] or 0.0

    def _play(self, part: Opener, offset: float, start: float, sound: bool) -> Items:
        """Afterwards its duration is known, even if it states none or too little."""
        latest = 0.0
        video = VideoSource(part, self._notify)
        if self.sound_track is not None:
            video.sound_track = self.sound_track
        with video, closing(video.read(max(0.0, start - offset), sound)) as items:
            for item in items:
                if isinstance(item, Frame):
                    latest = item.time + item.duration / 2  # stated durations are rounded
                yield replace(item, time=item.time + offset)
        self._durations[part] = max(video.duration or 0.0, latest)
        self._add_up()

    def _add_up(self) -> None:
        known = [duration for duration in self._durations.values() if duration]
        self.duration = sum(known) if len(known) == len(self._durations) else None
