"""Saving single frames, each as a picture and as text."""

from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from typing import Self

from asciicam.errors import AsciicamError
from asciicam.outputs.base import Look
from asciicam.outputs.files import fresh_name, saving
from asciicam.playback.worker import Rendered
from asciicam.sources.base import Notify


class Snapshots:
    """Leaving its `with` block waits for the frames that are still being saved."""

    def __init__(self, announce: Notify, look: Look | None = None) -> None:
        self._look = look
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
        if rendered.renderer.artist.tones_in_colour or rendered.text.backgrounds is not None:
            text_path = picture_path.with_suffix(".ans")
            text = rendered.text
        else:
            text_path = picture_path.with_suffix(".txt")
            text = replace(rendered.text, colours=None)
        notices: list[str] = []
        try:
            for path, frame in ((picture_path, rendered.text), (text_path, text)):
                with saving(path, title, notify=notices.append, look=self._look) as writer:
                    writer.add_frame(frame)
            self._announce(f"saved {picture_path} and {text_path}")
            for notice in notices:  # last, so that it stays on show
                self._announce(notice)
        except AsciicamError as error:
            self._announce(str(error))
