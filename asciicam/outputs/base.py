"""What every file format provides."""

from abc import ABC, abstractmethod
from typing import BinaryIO, NamedTuple, Self

from asciicam.options import Background
from asciicam.render.frame import TextFrame
from asciicam.sources.base import Sound


class Theme(NamedTuple):
    """RGB colours, for formats that bring their own."""

    paper: tuple[int, int, int]
    ink: tuple[int, int, int]


THEMES: dict[Background, Theme] = {
    "dark": Theme(paper=(0, 0, 0), ink=(235, 235, 235)),
    "light": Theme(paper=(255, 255, 255), ink=(20, 20, 20)),
}


class Writer(ABC):
    """Writes frames to an open file, which is complete once its `with` block has ended without an error.

    Times are seconds from the file's start, and increase.
    """

    def __init__(self, file: BinaryIO, title: str = "") -> None:
        self.file = file
        self.title = title
        self.has_sound = False  # the first frame settles it
        self.frames = 0  # written so far
        self.end = 0.0  # until when the last of them shows

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        try:
            if self.frames and error_type is None:
                self._finish()
        finally:
            self._release()

    def add_frame(self, frame: TextFrame, time: float = 0, duration: float = 0) -> None:
        """`duration` counts only if this turns out to be the last frame."""
        self._write_frame(frame, time)
        self.frames += 1
        self.end = time + duration

    def add_sound(self, sound: Sound) -> None:  # noqa: B027
        """Formats without sound ignore it."""

    @abstractmethod
    def _write_frame(self, frame: TextFrame, time: float) -> None: ...

    def _finish(self) -> None:  # noqa: B027
        """Show the last frame until `end`, and complete the file. There is at least one frame."""

    def _release(self) -> None:  # noqa: B027
        """Let go of whatever else holds the file, complete or not."""
