"""Keeping what is on the screen, with its subtitle: as snapshots and as recordings."""

from contextlib import ExitStack
from typing import Self

from asciicam.outputs.base import Look
from asciicam.playback.player import Player
from asciicam.playback.recorder import Recorder
from asciicam.playback.snapshots import Snapshots
from asciicam.sources.base import Notify


class Capture:
    """Follows one player after another. Leaving its `with` block completes the files."""

    def __init__(self, announce: Notify, look: Look, silent: bool) -> None:
        """With `silent`, a recording has no sound unless that has been turned on by its start."""
        self._held = ExitStack()
        self.recorder = self._held.enter_context(Recorder(announce, look))
        self._snapshots = self._held.enter_context(Snapshots(announce, look))
        self._silent = silent

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._held.close()

    def attach(self, player: Player) -> None:
        """Before it starts. A recording of the one before ends."""
        self.recorder.stop()
        self._player = player
        # A seek may land on a frame that has long been on show, and that time is no part of the recording.
        player.sinks.append(lambda rendered: self.recorder.add_frame(player.captioned(player.held or rendered)))
        player.sound_sinks.append(self.recorder.add_sound)

    def save_frame(self) -> None:
        if latest := self._player.latest:
            self._snapshots.save(self._player.captioned(latest), self._player.source.name)

    def toggle_recording(self) -> None:
        player = self._player
        self.record_held_frame()
        if self.recorder.active:
            self.recorder.stop()
        elif shown := player.held or player.latest:
            has_sound = player.source.has_sound and not (self._silent and player.speaker.muted)
            self.recorder.start(player.captioned(shown), player.source.name, has_sound)

    def record_held_frame(self) -> None:
        """Call it now and then, since sound and subtitles are recorded only as frames reach them."""
        if held := self._player.held:
            self.recorder.add_frame(self._player.captioned(held))
