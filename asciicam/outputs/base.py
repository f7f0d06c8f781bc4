"""What every file format provides."""

from abc import ABC, abstractmethod
from collections.abc import Callable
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


class Destination(ABC):
    """Where a writer's bytes go: a file or a pipe."""

    @abstractmethod
    def append(self, data: bytes, ending: bytes = b"") -> None:
        """`ending` makes a whole file of what is there so far. The next call writes over it."""

    def rewrite(self, convert: Callable[[BinaryIO, BinaryIO], None]) -> None:  # noqa: B027
        """Let `convert` copy the finished file into a better form. What has gone down a pipe stays as it is."""


class Writer(ABC):
    """Writes frames so that the file plays at any moment. Its `with` block completes the file, unless a write failed.

    Times are seconds from the file's start, and increase.
    """

    def __init__(self, destination: Destination, title: str = "") -> None:
        self.destination = destination
        self.title = title
        # The first frame settles these two.
        self.has_sound = False
        self.frame_seconds = 0.0  # the usual time from one frame to the next, if it is known
        self.frames = 0  # written so far
        self.end = 0.0  # until when the last of them shows

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        if self.frames and not isinstance(error, OSError):
            self._finish()

    def add_frame(self, frame: TextFrame, time: float = 0, duration: float = 0) -> None:
        """`duration` counts only if this turns out to be the last frame."""
        self.end = time + duration
        self._write_frame(frame, time)
        self.frames += 1

    def add_sound(self, sound: Sound) -> None:  # noqa: B027
        """Formats without sound ignore it."""

    @abstractmethod
    def _write_frame(self, frame: TextFrame, time: float) -> None: ...

    def _finish(self) -> None:  # noqa: B027
        """Show the last frame until `end`, and complete the file. There is at least one frame."""
