"""What every file format provides."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import BinaryIO

from asciicam.render.frame import TextFrame
from asciicam.sources.base import Sound

# Background and ink, for formats that bring their own.
THEMES = {"dark": ((0, 0, 0), (235, 235, 235)), "light": ((255, 255, 255), (20, 20, 20))}


@dataclass
class Writer(ABC):
    """Writes frames to an open file. Times are seconds from the file's start, and increase."""

    file: BinaryIO
    title: str = ""
    has_sound: bool = False

    @abstractmethod
    def add_frame(self, frame: TextFrame, time: float) -> None: ...

    def add_sound(self, sound: Sound) -> None:  # noqa: B027
        """Formats without sound ignore it."""

    def finish(self, end: float) -> None:  # noqa: B027
        """Show the last frame until `end`, and complete the file."""
