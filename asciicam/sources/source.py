"""What every source provides: frames with times, and perhaps sound."""

import heapq
import math
from abc import abstractmethod
from collections import deque
from collections.abc import Collection, Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from asciicam.arrays import Array, Size
from asciicam.closable import Closable
from asciicam.errors import AsciicamError
from asciicam.image import Image, Window
from asciicam.options import MAX_PIXELS, Percent, Position
from asciicam.sources.inputs import File
from asciicam.sources.subtitles.subtitles import Subtitles
from asciicam.sources.tracks import Track, check_track

SAMPLE_RATE = 48_000
SOUND_LEAD = 0.5  # seconds by which sound runs ahead of the frames, so that a player never starves
PIXELS_PER_COLUMN = 4  # that a drawing can use
TICK = 1e-6  # times closer than this are the same time
MAX_WAITING_SOUND = 10  # seconds; with more than this, no frame is about to come


@dataclass(frozen=True)
class Frame:
    image: Image
    time: float  # seconds from the start of the source; always increasing
    duration: float  # how long it stays if it turns out to be the last


@dataclass(frozen=True)
class Sound:
    samples: Array  # int16, (count, 2), at SAMPLE_RATE
    time: float  # of the first sample, on the frames' timeline

    @property
    def end(self) -> float:
        return self.time + len(self.samples) / SAMPLE_RATE

    def until(self, stop: float) -> Sound:
        """Cut short if it goes on after that time, but never empty."""
        if self.end <= stop:
            return self
        count = max(1, round((stop - self.time) * SAMPLE_RATE))
        return Sound(self.samples[:count], self.time)


type Items = Generator[Frame | Sound]


class Source(Closable):
    """Its facts are final once it is open, but for a duration that only its end can tell."""

    name: str  # safe to show: no control characters, and no password, query or fragment
    duration: float | None = None
    live: bool = False  # it goes on whether or not anyone is watching
    seekable: bool = True  # `read` may be called again, from any time
    still: bool = False  # one frame, and no timeline
    loops: bool = False  # an animation that asks to be played over and over
    reads_ahead: bool = True  # a conversion may read it on another thread
    has_sound: bool = False
    files: Collection[File] = ()  # the local ones that it is read from
    sound_tracks: Sequence[Track] = ()
    sound_track: int | None = None  # counted from 0; a change takes effect from the next `read`

    @cached_property
    def subtitles(self) -> Subtitles:
        return Subtitles(self.name)

    @abstractmethod
    def read(self, start: float = 0.0, sound: bool = False) -> Items:
        """Everything from the frame that is on show at `start`: the first or last, if that is outside.

        Blocks while a camera or a stream does, and holds on to it until the generator is closed.
        Raises AsciicamError if it cannot go on.
        """

    def is_artwork(self, cols: int) -> bool:
        """Whether it is a still drawing or logo. It is looked at in the size that so many columns will need."""
        return False

    def time_at(self, position: Position) -> float:
        """In seconds. A percentage may take a read to the end. Raises AsciicamError if the duration cannot be known."""
        if not isinstance(position, Percent):
            return position
        if self.duration is None and self.seekable:
            deque(self.read(math.inf), maxlen=0)
        if self.duration is None and not self.still:
            raise AsciicamError(f"{self.name} does not say how long it is; give a time in place of a percentage")
        return (self.duration or 0) * position.value / 100

    def choose_sound(self, index: int) -> None:
        """Raises AsciicamError if it has no such track."""
        check_track(self.name, "sound", index, self.sound_tracks)
        self.sound_track = index

    def want_width(self, pixels: int) -> None:
        """The drawing could use this many pixels across the whole picture. Any thread may call it."""

    def close(self) -> None:
        """Let go of its files, connections and camera, and end its reads.

        Any thread may call it, more than once. It does not wait: a read that is blocked lets go when it wakes.
        """


def from_time[Item: Frame | Sound](items: Iterable[Item], start: float) -> Generator[Item]:
    """Skip to the frame that is on show at `start`."""
    remaining = iter(items)
    showing = None
    for item in remaining:
        if isinstance(item, Sound):
            if item.end > start:
                yield item
        elif item.time <= start + TICK and start > 0:
            showing = item
        else:
            yield from [showing, item] if showing else [item]
            yield from remaining
            return
    if showing:
        yield showing


def surplus(size: Size, detail: Size, window: Window) -> float:
    """How many of a picture's pixels there are to one of `detail`, the way that there are fewest."""
    across = size[0] * (window.right - window.left) / detail[0]
    down = size[1] * (window.bottom - window.top) / detail[1]
    return min(across, down)


def check_size(name: str, width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise too_large(f"{name}, at {width} x {height},")


def too_large(name: str) -> AsciicamError:
    return AsciicamError(f"{name} is over the limit of {MAX_PIXELS // 1_000_000} megapixels; scale it down first")


def in_step(source: Source, start: float, sound: bool) -> Items:
    """As `Source.read`. If the first frame is long in coming, the frames get a read of their own."""
    waiting = 0.0
    with closing(source.read(start, sound)) as items:
        for item in items:
            yield item
            if isinstance(item, Frame):
                yield from items
                return
            waiting += item.end - item.time
            if waiting > MAX_WAITING_SOUND and source.seekable:
                with closing(source.read(start)) as frames:
                    sounds = (later for later in items if isinstance(later, Sound))
                    yield from islice(frames, 1)  # which is on show from the start, whatever its time
                    yield from heapq.merge(sounds, frames, key=_due)
                return


def _due(item: Frame | Sound) -> float:
    return item.time - SOUND_LEAD if isinstance(item, Sound) else item.time
