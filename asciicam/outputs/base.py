"""What every file format provides."""

from typing import Protocol

from asciicam.render.frame import TextFrame
from asciicam.sources.base import Sound


class Writer(Protocol):
    """Writes frames to one file. Times are seconds from the start of that file."""

    def add_frame(self, frame: TextFrame, time: float) -> None: ...

    def add_sound(self, sound: Sound) -> None:
        """Formats without sound ignore it."""

    def finish(self, end: float) -> None:
        """Show the last frame until `end`, and complete the file."""
