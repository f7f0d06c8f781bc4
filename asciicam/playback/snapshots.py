"""Saving single frames, each as a picture and as text."""

from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Self

from asciicam.errors import AsciicamError
from asciicam.outputs.files import fresh_name, saving
from asciicam.playback.worker import Rendered
from asciicam.render.frame import TextFrame
from asciicam.sources.base import Notify


class Snapshots:
    """Leaving its `with` block waits for the frames that are still being saved."""

    def __init__(self, title: str, announce: Notify) -> None:
        self._title = title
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

    def save(self, rendered: Rendered) -> None:
        """Returns at once. The files' names, or what went wrong, are announced."""
        self._saves.append(self._executor.submit(self._save, rendered))

    def _save(self, rendered: Rendered) -> None:
        picture_path = fresh_name(".png")
        # Shading in colour keeps its tones in the colours, so plain text would lose them.
        if rendered.renderer.artist.tones_in_colour:
            text_path = picture_path.with_suffix(".ans")
            text = rendered.text
        else:
            text_path = picture_path.with_suffix(".txt")
            text = replace(rendered.text, colours=None)
        try:
            self._write(picture_path, rendered.text)
            self._write(text_path, text)
            self._announce(f"saved {picture_path} and {text_path}")
        except AsciicamError as error:
            self._announce(str(error))

    def _write(self, path: Path, frame: TextFrame) -> None:
        with saving(path, self._title) as writer:
            writer.add_frame(frame)
