"""What every source provides: frames with times, and perhaps sound."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import Protocol, TypeAlias

from asciicam.arrays import Array
from asciicam.render.image import Image

SAMPLE_RATE = 48_000
SOUND_LEAD = 0.5  # seconds by which sound runs ahead of the frames, so that a player never starves

Notify: TypeAlias = Callable[[str], None]  # tells the user of something that does not stop the source


@dataclass(frozen=True)
class Frame:
    image: Image
    time: float  # seconds from the start of the source; always increasing
    duration: float  # how long it stays if it turns out to be the last


@dataclass(frozen=True)
class Sound:
    samples: Array  # int16, (count, 2), at SAMPLE_RATE
    time: float  # of the first sample, on the frames' timeline


class Source(Protocol):
    name: str  # safe to show: no control characters, no password
    duration: float | None  # None if unknown or endless
    live: bool  # it sets its own pace: show the newest frame, whatever its time
    seekable: bool  # `read` may be called again, from any time
    still: bool  # one frame, and no timeline
    has_sound: bool

    def read(self, start: float = 0.0, sound: bool = False) -> Generator[Frame | Sound, None, None]:
        """Everything from the frame that is on show at `start`: the first or last, if that is outside.

        Blocks while waiting for a camera or a stream. Raises AsciicamError if it cannot go on.
        """

    def close(self) -> None:
        """Let go of the file or the device. Called by the thread that reads."""
