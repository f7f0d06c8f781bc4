"""The part of a source that is wanted, timed from the start of the output."""

import itertools
import math
from contextlib import closing
from dataclasses import dataclass, replace
from numbers import Real

from asciicam.convert.shots import Shot, Shots, at_constant_rate, captioned, common_end
from asciicam.outputs.formats import check_fps
from asciicam.sources.source import Sound, Source, in_step


@dataclass(frozen=True)
class Excerpt:
    """Which frames to take. Times are seconds in the source."""

    start: float = 0
    end: float | None = None
    frames: int | None = None  # at most
    loop: bool = False
    fps: float | None = None  # a constant rate, in place of the source's own times

    def __post_init__(self) -> None:
        if not (isinstance(self.start, Real) and 0 <= float(self.start) < math.inf):
            raise ValueError(f"start must be a number of seconds from 0, not {self.start!r}")
        if self.end is not None and not (isinstance(self.end, Real) and float(self.end) > self.start):
            raise ValueError(f"end must be later than start ({self.start!r}), not {self.end!r}")
        if self.frames is not None and not (self.frames >= 1 and self.frames % 1 == 0):
            raise ValueError(f"frames must be a whole number from 1, not {self.frames!r}")
        if self.fps is not None:
            check_fps(self.fps)

    @property
    def length(self) -> float:
        """The most seconds that it may last."""
        return math.inf if self.end is None else self.end - self.start


def timeline(source: Source, excerpt: Excerpt, sound: bool) -> Shots:
    """From the excerpt's start, over and over if it loops. Where to stop is for the caller to say."""
    shots = _passes(source, excerpt, sound)
    if excerpt.fps and not source.still:
        shots = at_constant_rate(shots, excerpt.fps)
    return captioned(shots, source.subtitles, repeats=not (excerpt.fps or source.still))


def _passes(source: Source, excerpt: Excerpt, sound: bool) -> Shots:
    end: float = 0  # of the last frame, in the output's time
    for start in itertools.chain([excerpt.start], itertools.repeat(0)):
        pass_start = sound_end = end
        first = True
        with closing(in_step(source, start, sound)) as items:
            for item in items:
                time = item.time + (pass_start if source.live else pass_start - start)
                if isinstance(item, Sound):
                    retimed = replace(item, time=time)
                    sound_end = retimed.end
                    yield retimed
                    continue
                shot = Shot(item.image, time, item.duration, item.time, item.duration)
                if first:
                    remaining = time + item.duration - pass_start
                    shot = shot.at(pass_start, remaining if remaining > 0 else item.duration)
                    first = False
                end = shot.time + shot.duration
                yield shot
        end = common_end(end, sound_end)
        if first or not (excerpt.loop and source.seekable and not source.still):
            return
