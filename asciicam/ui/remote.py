"""The keys that do more than pass a call on to the player: those of lists, tracks and pages. No Textual here."""

from asciicam.errors import AsciicamError
from asciicam.playback.session import Session
from asciicam.sources.source import Notify
from asciicam.ui.zoom import BOTTOM, PAGE_SHARE, TOP, Zoom

PAGE_SECONDS = 60
VOLUME_STEP = 10  # percent


class Remote:
    def __init__(self, session: Session, zoom: Zoom, say: Notify) -> None:
        self._session = session
        self._zoom = zoom
        self._say = say

    def turn(self, direction: int) -> None:
        if len(self._session.playlist) == 1:
            self._say("there is no other file")
        elif not self._session.turn(direction):
            self._say(f"this is the {'last' if direction > 0 else 'first'} file")

    def page(self, direction: int) -> None:
        """Up (1) is a minute on, or in a still picture a page towards its top."""
        if self._session.player.source.still:
            self._zoom.pan(0, -direction * PAGE_SHARE)
        else:
            self._session.player.transport.skip(direction * PAGE_SECONDS)

    def home(self) -> None:
        if self._session.player.source.still:
            self._zoom.scroll_to(TOP)
        else:
            self._session.player.transport.rewind()

    def end(self) -> None:
        player = self._session.player
        if player.source.still:
            self._zoom.scroll_to(BOTTOM)
        elif player.transport.duration:
            player.transport.seek(player.transport.duration)

    def change_volume(self, direction: int) -> None:
        speaker = self._session.player.speaker
        speaker.change_volume(direction * VOLUME_STEP)
        self._say(f"volume {speaker.volume}%{', muted' if speaker.muted else ''}")

    def next_subtitles(self) -> None:
        """Off comes after the last. Tracks that cannot be shown are passed over, and named."""
        subtitles = self._session.player.source.subtitles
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
        self._session.tracks.remember_subtitles(self._session.player.source)
        self._say("; ".join([outcome, *refusals]))

    def next_sound(self) -> None:
        player = self._session.player
        source = player.source
        tracks = source.sound_tracks
        if not tracks:
            self._say("no sound")
        elif len(tracks) > 1 and not source.seekable:
            self._say("a pipe or a live stream keeps its sound track; start it with --audio N")
        else:
            index = 0 if source.sound_track is None else (source.sound_track + 1) % len(tracks)
            if index != source.sound_track:
                source.sound_track = index
                self._session.tracks.remember_sound(source)
                player.transport.skip(0)  # which begins a new read
            self._say(f"sound {index + 1}/{len(tracks)}: {tracks[index].label}")
