"""Playing a list: one player at a time, each taking the settings over from the one before."""

import gc
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from typing import Protocol, Self

from asciicam.errors import AsciicamError, naming
from asciicam.playback.player import Player
from asciicam.playback.playlist import Opened, Playlist
from asciicam.playback.track_choices import TrackChoices
from asciicam.render.renderer import Renderer
from asciicam.sources.source import Source
from asciicam.threads import in_background


class Host(Protocol):
    """What shows a session. Its thread is the only one that may use the session."""

    def call_soon(self, action: Callable[[], object]) -> None:
        """On that thread, from any other."""

    def player_changed(self) -> None:
        """There is something else to show. Called on any thread."""

    def input_changed(self) -> None:
        """The player has stopped for good, and perhaps there is another."""

    def leave(self, status: int = 0, failure: Exception | None = None) -> None: ...


class Session:
    """Leaving its `with` block closes the player and its source."""

    def __init__(
        self,
        playlist: Playlist,
        first: Opened,
        renderer: Renderer,
        make_player: Callable[[Source, Renderer], Player],
        tracks: TrackChoices,
    ) -> None:
        self.playlist = playlist
        self.tracks = tracks
        self.position = first.position
        self.player = make_player(first.source, renderer)
        self._make_player = make_player
        self._first_renderer = renderer
        self._wanted = first.position  # runs ahead of `position` while an input opens
        self._direction = 1
        self._opening: Future[Opened | None] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._opening:
            self._opening.add_done_callback(_discard)
        self._close_player()

    @property
    def failed(self) -> bool:
        """Whether the present input could not be played to its end."""
        return self.position in self.playlist.failed

    def start(self, host: Host) -> None:
        self._host = host
        self._start_player()

    def turn(self, direction: int) -> bool:
        """To the next input (1) or the previous (-1), once it has opened. False if there is none."""
        following = self.playlist.following(self._wanted, direction)
        if following is None:
            return False
        self._wanted = following
        self._direction = direction
        if self._opening is None:
            self._open_wanted()
        return True

    def _open_wanted(self) -> None:
        on_opened = partial(self._opened, self._wanted)
        self._opening = in_background(partial(self.playlist.open_from, self._wanted, self._direction), "opening")
        self._opening.add_done_callback(lambda opening: self._host.call_soon(partial(on_opened, opening)))

    def _opened(self, asked_for: int, opening: Future[Opened | None]) -> None:
        self._opening = None
        opened = opening.result()
        if self._wanted != asked_for:  # the user has gone further meanwhile
            _discard(opening)
            self._open_wanted()
        elif opened:
            self._take_up(opened)
        else:
            self._wanted = self.position
            self._leave_if_all_failed()

    def _take_up(self, opened: Opened) -> None:
        before = self.player
        self._close_player()
        first = self._first_renderer
        player = self._make_player(opened.source, replace(before.worker.renderer, zoom=first.zoom, centre=first.centre))
        player.worker.resize(before.worker.area)
        player.speaker.muted = before.speaker.muted
        player.speaker.volume = before.speaker.volume
        player.transport.speed = before.transport.speed
        self.player = player
        self.position = opened.position
        self._wanted = opened.position
        self._host.input_changed()
        self._start_player()
        # A player's parts refer to one another, so its pictures would wait long for the collector, and pile up.
        self._host.call_soon(gc.collect)

    def _start_player(self) -> None:
        player = self.player
        player.on_change = self._host.player_changed
        player.on_finish = lambda: self._host.call_soon(partial(self._finished, player))
        player.on_failure = lambda error: self._host.call_soon(partial(self._failed, player, error))
        self.tracks.apply(player.source)
        player.start()

    def _close_player(self) -> None:
        self.player.close()
        self.player.source.close()

    def _finished(self, player: Player) -> None:
        waits = player.source.still or player.transport.paused or len(self.playlist) == 1
        if player is self.player and self._opening is None and not waits:
            self.turn(1)

    def _failed(self, player: Player, error: Exception) -> None:
        if not isinstance(error, AsciicamError):
            self._host.leave(failure=error)
        elif player is self.player and not self.failed:
            self._close_player()
            reason = naming(player.source.name, str(error)) if len(self.playlist) > 1 else str(error)
            self.playlist.fail(self.position, reason)
            self._host.input_changed()
            # One that broke off while it played is followed by the next, whichever way the user came to it.
            if self._opening is None and not self.turn(1 if player.latest else self._direction):
                self._leave_if_all_failed()

    def _leave_if_all_failed(self) -> None:
        if len(self.playlist.failed) == len(self.playlist):
            self._host.leave()


def _discard(opening: Future[Opened | None]) -> None:
    if opened := opening.result():
        opened.source.close()
