"""Keeping what is on the screen, with its subtitle: as snapshots and as recordings."""

from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace

from asciicam.closable import Closable
from asciicam.errors import AsciicamError, Notify
from asciicam.outputs.files import fresh_name, saving
from asciicam.outputs.writer import FileOptions
from asciicam.playback.player import Player
from asciicam.playback.sinks.recorder import Recorder
from asciicam.playback.task import Rendered


class Capture(Closable):
    def __init__(self, player: Player, announce: Notify, options: FileOptions, silent: bool) -> None:
        """With `silent`, a recording has no sound unless that has been turned on by its start."""
        self._player = player
        self._announce = announce
        self._options = options
        self._silent = silent
        self._recorder = Recorder(announce, options)
        self._saver = ThreadPoolExecutor(1, "asciicam-snapshots")  # one at a time, so that no two choose the same name
        self._snapshots: list[Future[None]] = []
        # A seek may land on a frame that has long been on show, and that time is no part of the recording.
        player.sinks.append(lambda rendered: self._recorder.add_frame(self._captioned(player.held or rendered)))
        player.sound_sinks.append(self._recorder.add_sound)
        player.on_input_end.append(self._recorder.stop)

    def close(self) -> None:
        """Waits until the files are complete."""
        self._recorder.close()
        self._saver.shutdown()
        for snapshot in self._snapshots:
            snapshot.result()  # a bug would otherwise go unseen

    @property
    def recording(self) -> bool:
        return self._recorder.active

    def save_frame(self) -> None:
        """Returns at once. The files' names, or what went wrong, are announced."""
        if latest := self._player.latest:
            self._snapshots.append(self._saver.submit(self._save, self._captioned(latest)))

    def toggle_recording(self) -> None:
        self.record_held_frame()
        if self._recorder.active:
            self._recorder.stop()
        elif shown := self._player.held or self._player.latest:
            status = self._player.status
            self._recorder.start(self._captioned(shown), status.has_sound and not (self._silent and status.muted))

    def record_held_frame(self) -> None:
        """Call it now and then, since sound and subtitles are recorded only as frames reach them."""
        if held := self._player.held:
            self._recorder.add_frame(self._captioned(held))

    def _captioned(self, rendered: Rendered) -> Rendered:
        caption = self._player.caption
        return replace(rendered, text=replace(rendered.text, caption=caption)) if caption else rendered

    def _save(self, rendered: Rendered) -> None:
        picture_path = fresh_name(".png")
        # Plain text would lose the tones that are in the colours.
        if rendered.renderer.loaded_style.tones_in_colour or rendered.text.backgrounds is not None:
            text_path = picture_path.with_suffix(".ans")
            text = rendered.text
        else:
            text_path = picture_path.with_suffix(".txt")
            text = replace(rendered.text, colours=None)
        options = replace(self._options, transparent=rendered.renderer.cutout)
        notices: list[str] = []
        try:
            for path, frame in ((picture_path, rendered.text), (text_path, text)):
                with saving(path, rendered.source.name, notify=notices.append, options=options) as writer:
                    writer.add_frame(frame)
            self._announce(f"saved {picture_path} and {text_path}")
            for notice in notices:  # last, so that it stays on show
                self._announce(notice)
        except AsciicamError as error:
            self._announce(str(error))
