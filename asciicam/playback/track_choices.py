"""The sound and subtitle tracks that the user wants, from one input of a list to the next."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from asciicam.errors import AsciicamError
from asciicam.sources.source import Notify, Source
from asciicam.sources.tracks import Track, check_track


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

    def remember_sound(self, source: Source) -> None:
        if source.sound_track is not None:
            self._sound = Wish(source.sound_track, source.sound_tracks[source.sound_track])

    def remember_subtitles(self, source: Source) -> None:
        chosen = source.subtitles.chosen
        if source.subtitles.tracks:
            self._subtitles_off = chosen is None
            self._subtitles = None if chosen is None else Wish(chosen, source.subtitles.tracks[chosen])

    def apply(self, source: Source) -> None:
        """Before its first read."""
        source.once_open(partial(self._choose, source))

    def _choose(self, source: Source) -> None:
        if self._subtitles_off:
            source.subtitles.choose(None)
        lacking = []
        for wish, choose in ((self._sound, _choose_sound), (self._subtitles, _choose_subtitles)):
            if wish is None:
                continue
            try:
                choose(source, wish)
            except AsciicamError as error:
                if wish.track is None:  # asked of every input
                    lacking.append(str(error))
        if lacking:
            self._say("; ".join(lacking))


def _choose_sound(source: Source, wish: Wish) -> None:
    place = wish.among(source.sound_tracks)
    check_track(source.name, "sound", place, source.sound_tracks)
    source.sound_track = place


def _choose_subtitles(source: Source, wish: Wish) -> None:
    source.subtitles.choose(wish.among(source.subtitles.tracks))
