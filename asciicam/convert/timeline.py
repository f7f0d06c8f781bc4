"""The part of a source that is wanted, timed from the start of the output."""

import itertools
import math
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace

from asciicam.convert.read_ahead import read_ahead
from asciicam.convert.tracks import in_step
from asciicam.render.image import Image
from asciicam.sources.base import SOUND_LEAD, Frame, Items, Source

READ_AHEAD = 3  # frames and sounds
LIVE_READ_AHEAD = 1  # any more would only be stale


@dataclass(frozen=True)
class Excerpt:
    """Which frames to take. Times are seconds in the source."""

    start: float = 0
    end: float | None = None
    frames: int | None = None  # at most
    loop: bool = False

    def __post_init__(self) -> None:
        if not 0 <= self.start < math.inf:
            raise ValueError(f"start must be a number of seconds from 0, not {self.start!r}")
        if self.end is not None and not self.end > self.start:
            raise ValueError(f"end must be later than start ({self.start!r}), not {self.end!r}")
        if self.frames is not None and not (self.frames >= 1 and self.frames % 1 == 0):
            raise ValueError(f"frames must be a whole number from 1, not {self.frames!r}")

    @property
    def length(self) -> float:
        """The most seconds that it may last."""
        return math.inf if self.end is None else self.end - self.start


@dataclass(frozen=True)
class FirstFrame(Frame):
    """The frame on show at the start, which may have begun before it, or be the first of a late track."""

    uncut_duration: float


def timeline(source: Source, excerpt: Excerpt, sound: bool, scale: Callable[[Image], Image]) -> Items:
    """From the excerpt's start, over and over if it loops. Where to stop is for the caller to say."""
    end: float = 0  # of the last frame, in the output's time
    for start in itertools.chain([excerpt.start], itertools.repeat(0)):
        pass_start = sound_end = end
        first = True
        depth = LIVE_READ_AHEAD if source.live else READ_AHEAD
        with closing(read_ahead(_scaled(in_step(source, start, sound), scale), depth)) as items:
            for item in items:
                offset = pass_start if source.live else pass_start - start
                if isinstance(item, Frame) and first:
                    remaining = item.time + item.duration + offset - pass_start
                    item = FirstFrame(
                        item.image, pass_start, remaining if remaining > 0 else item.duration, item.duration
                    )
                    first = False
                else:
                    item = replace(item, time=item.time + offset)
                if isinstance(item, Frame):
                    end = item.time + item.duration
                else:
                    sound_end = item.end
                yield item
        if sound_end > end + SOUND_LEAD:  # more than the ragged end that any two tracks have
            end = sound_end
        if first or not (excerpt.loop and source.seekable and not source.still):
            return


def _scaled(items: Items, scale: Callable[[Image], Image]) -> Items:
    """Scaling on the reader's thread spares the one that draws, and gives the decoder its buffers back at once."""
    with closing(items):
        for item in items:
            yield replace(item, image=scale(item.image)) if isinstance(item, Frame) else item
