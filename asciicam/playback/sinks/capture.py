"""Keeping what is on the screen, with its subtitle: as snapshots and as recordings."""

from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from typing import Self

from asciicam.errors import AsciicamError
from asciicam.outputs.files import fresh_name, saving
from asciicam.outputs.writer import FileOptions
from asciicam.playback.player import Player
from asciicam.playback.sinks.recorder import Recorder
from asciicam.playback.worker import Rendered
from asciicam.sources.source import Notify


class Capture:
    """Follows one player after another. Leaving its `with` block completes the files."""

    def __init__(self, announce: Notify, options: FileOptions, silent: bool) -> None:
        """With `silent`, a recording has no sound unless that has been turned on by its start."""
        self._held = ExitStack()
        self.recorder = self._held.enter_context(Recorder(announce, options))
        self._snapshots = self._held.enter_context(Snapshots(announce, options))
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


class Snapshots:
    """Leaving its `with` block waits for the frames that are still being saved."""

    def __init__(self, announce: Notify, options: FileOptions | None = None) -> None:
        self._options = options
        self._announce = announce
        # One at a time, so that no two choose the same name.
        self._executor = ThreadPoolExecutor(1, "asciicam-snapshots")
        self._saves: list[Future[None]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._executor.shutdown()
        for save in self._saves:
            save.result()  # a bug would otherwise go unseen

    def save(self, rendered: Rendered, title: str) -> None:
        """Returns at once. The files' names, or what went wrong, are announced."""
        self._saves.append(self._executor.submit(self._save, rendered, title))

    def _save(self, rendered: Rendered, title: str) -> None:
        picture_path = fresh_name(".png")
        # Plain text would lose the tones that are in the colours.
        if rendered.renderer.loaded_style.tones_in_colour or rendered.text.backgrounds is not None:
            text_path = picture_path.with_suffix(".ans")
            text = rendered.text
        else:
            text_path = picture_path.with_suffix(".txt")
            text = replace(rendered.text, colours=None)
        notices: list[str] = []
        try:
            for path, frame in ((picture_path, rendered.text), (text_path, text)):
                with saving(path, title, notify=notices.append, options=self._options) as writer:
                    writer.add_frame(frame)
            self._announce(f"saved {picture_path} and {text_path}")
            for notice in notices:  # last, so that it stays on show
                self._announce(notice)
        except AsciicamError as error:
            self._announce(str(error))
