"""What every file format provides."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, Self

from asciicam.errors import Notify
from asciicam.options import StrPath
from asciicam.render.text.frame import TextFrame
from asciicam.sources.source import Sound


class Destination(ABC):
    """Where a writer's bytes go: a file or a pipe."""

    @abstractmethod
    def append(self, data: bytes, ending: bytes = b"", opening: bytes = b"") -> None:
        """`ending` makes a whole file of what is there so far. The next call writes over it.

        `opening` is then written over the file's first bytes, for a format that states its length there.
        """

    def rewrite(self, convert: Callable[[BinaryIO, BinaryIO], None]) -> None:  # noqa: B027
        """Let `convert` copy the finished file into a better form. What has gone down a pipe stays as it is."""


@dataclass(frozen=True)
class FileOptions:
    """What the user may choose of the formats that are not plain text."""

    height: int | None = None  # pixels
    font: Path | None = None
    transparent: bool = False

    @classmethod
    def of(cls, height: int | None, font: StrPath | None, transparent: bool) -> Self:
        """From a library caller's arguments."""
        return cls(height and int(height), None if font is None else Path(font), transparent).checked()

    def checked(self) -> Self:
        """A bad font is refused now, and not in the middle of a film."""
        if self.font:
            from asciicam.outputs.raster.fonts import checked_monospace

            checked_monospace(self.font)
        return self


class Writer[Payload = Any](ABC):
    """Writes frames so that the file plays at any moment. Its `with` block completes the file, unless a write failed.

    Times are seconds from the file's start, and increase.
    """

    def __init__(
        self,
        destination: Destination,
        title: str = "",
        options: FileOptions | None = None,
        notify: Notify = lambda _: None,
    ) -> None:
        self.destination = destination
        self.title = title
        self.options = options or FileOptions()
        self.notify = notify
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

    @abstractmethod
    def prepare(self, frame: TextFrame) -> Payload:
        """The work that owes nothing to other frames. Once the first is added, any thread may do it, in any order."""

    def add_frame(self, frame: TextFrame, time: float = 0, duration: float = 0, payload: Payload | None = None) -> None:
        """`duration` counts only if this turns out to be the last frame. `payload` is what `prepare` made of it."""
        if not self.frames:
            self._begin(frame)
        self.end = time + duration
        self._write_frame(frame, self.prepare(frame) if payload is None else payload, time)
        self.frames += 1

    def add_sound(self, sound: Sound) -> None:  # noqa: B027
        """Formats without sound ignore it."""

    def _begin(self, first: TextFrame) -> None:  # noqa: B027
        """Settle what holds for the whole file."""

    @abstractmethod
    def _write_frame(self, frame: TextFrame, payload: Payload, time: float) -> None: ...

    def _finish(self) -> None:  # noqa: B027
        """Show the last frame until `end`, and complete the file. There is at least one frame."""
