"""The sound and subtitle tracks that the user wants, from one input of a list to the next."""

from collections.abc import Sequence
from typing import NamedTuple

from asciicam.errors import AsciicamError, Notify
from asciicam.sources.source import Source
from asciicam.sources.tracks import Track


class Wish(NamedTuple):
    place: int  # counted from 0
    track: Track | None = None  # that was picked there; the command line gives only a number

    def among(self, tracks: Sequence[Track]) -> int:
        """The nearest track with the same label, or else the same place."""
        alike = [place for place, track in enumerate(tracks) if track == self.track]
        return min(alike, key=lambda place: abs(place - self.place), default=self.place)


class TrackChoices:
    """An input that lacks a track plays with its own default, and the wish stands for the next."""

    def __init__(self, say: Notify, audio: int | None = None, subs: int | None = None) -> None:
        """The numbers count from 1."""
        self._say = say
        self._sound = Wish(audio - 1) if audio else None
        self._subtitles = Wish(subs - 1) if subs else None
        self._subtitles_off = False
        self._shift = 0.0  # seconds, beyond the delay that each input is opened with

    def apply(self, source: Source) -> None:
        """Before its first read."""
        source.subtitles.delay += self._shift
        if self._subtitles_off:
            source.subtitles.choose(None)
        lacking = []
        for wish, tracks, choose in (
            (self._sound, source.sound_tracks, source.choose_sound),
            (self._subtitles, source.subtitles.tracks, source.subtitles.choose),
        ):
            if wish is None:
                continue
            try:
                choose(wish.among(tracks))
            except AsciicamError as error:
                if wish.track is None:  # asked of every input
                    lacking.append(str(error))
        if lacking:
            self._say("; ".join(lacking))

    def next_subtitles(self, source: Source) -> None:
        """Off comes after the last. Tracks that cannot be shown are passed over, and named."""
        subtitles = source.subtitles
        tracks = subtitles.tracks
        refusals = []
        for index in range(0 if subtitles.chosen is None else subtitles.chosen + 1, len(tracks)):
            try:
                subtitles.choose(index)
            except AsciicamError as error:
                refusals.append(str(error) if tracks[index].text else f"track {index + 1} is pictures, not text")
            else:
                outcome = f"subtitles {index + 1}/{len(tracks)}: {tracks[index].label}"
                break
        else:
            subtitles.choose(None)
            outcome = "subtitles off" if tracks else "no subtitles"
        if tracks:
            chosen = subtitles.chosen
            self._subtitles_off = chosen is None
            self._subtitles = None if chosen is None else Wish(chosen, tracks[chosen])
        self._say("; ".join([outcome, *refusals]))

    def shift_subtitles(self, source: Source, seconds: float) -> None:
        self._shift += seconds
        delay = source.subtitles.delay = round(source.subtitles.delay + seconds, 3)
        self._say(f"subtitles {abs(delay):g} s {'later' if delay > 0 else 'earlier'}" if delay else "subtitles on time")

    def next_sound(self, source: Source) -> bool:
        """Whether the track has changed."""
        tracks = source.sound_tracks
        before = source.sound_track
        if not tracks:
            self._say("no sound")
        elif len(tracks) > 1 and not source.seekable:
            self._say("a pipe or a live stream keeps its sound track; start it with --audio N")
        else:
            index = 0 if before is None else (before + 1) % len(tracks)
            if index != before:
                source.choose_sound(index)
                self._sound = Wish(index, tracks[index])
            self._say(f"sound {index + 1}/{len(tracks)}: {tracks[index].label}")
        return source.sound_track != before
