"""The part of a source that is wanted, timed from the start of the output."""

import itertools
import math
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass, replace
from numbers import Real
from typing import NamedTuple

from asciicam.outputs.formats import check_fps
from asciicam.sources.source import MAX_WAITING_SOUND, SOUND_LEAD, TICK, Frame, Sound, Source, in_step
from asciicam.sources.subtitles.subtitles import Subtitles

JITTER = 0.001  # seconds; some files round their frames' times to this
CAPTION_STEP = 0.05  # how often the caption is looked up while a picture is held
CAPTION_ROOM = 1.5 * CAPTION_STEP  # for one more look-up, so that no repeat is a mere flicker before the next picture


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


@dataclass(frozen=True)
class Shot(Frame):
    """A frame of the output, timed from its start."""

    source_time: float
    uncut_duration: float  # the first may have begun before the start, or be the first of a late track
    caption: str = ""
    repeat: bool = False  # it has the picture of the one before

    def at(self, time: float, duration: float) -> Shot:
        return replace(self, time=time, duration=duration, source_time=self.source_time + time - self.time)


class End(NamedTuple):
    """It comes last, and may cut the last frame short."""

    time: float


type Shots = Generator[Shot | Sound | End]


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
            yield End(end)
            return


def common_end(picture_end: float, sound_end: float) -> float:
    """The last picture stays under sound that goes on for more than the ragged end that any two tracks have."""
    return sound_end if sound_end > picture_end + SOUND_LEAD else picture_end


def at_constant_rate(items: Shots, fps: float) -> Shots:
    """Whichever picture is on show at each tick. The others are never scaled or drawn."""
    ticks = 0
    showing: Shot | None = None

    def shots_before(time: float) -> Shots:
        nonlocal ticks, showing
        while showing and ticks / fps < time:
            yield replace(showing.at(ticks / fps, 1 / fps), uncut_duration=1 / fps)
            showing = replace(showing, repeat=True)
            ticks += 1

    with closing(_with_waits(items)) as waits:
        for until, item in waits:
            yield from shots_before(until - JITTER)
            if isinstance(item, Shot):
                showing = item
                yield from shots_before(item.time + TICK)
            else:
                yield item


def captioned(items: Shots, subtitles: Subtitles, repeats: bool) -> Shots:
    """With `repeats`, a picture comes again if the caption changes while it is held."""
    showing: Shot | None = None
    looked_up = 0.0  # the last time for which that was done
    with closing(_with_waits(items)) as waits:
        for until, item in waits:
            while repeats and showing and subtitles.chosen is not None and looked_up + CAPTION_ROOM < until:
                looked_up += CAPTION_STEP
                later = showing.at(looked_up, max(showing.time + showing.duration, until) - looked_up)
                if (caption := subtitles.at(later.source_time)) != showing.caption:
                    showing = replace(later, caption=caption, repeat=True)
                    yield showing
            if isinstance(item, Shot):
                if showing is None:
                    subtitles.wait()
                elif item.time <= showing.time:  # it came so late that the picture before it was repeated
                    item = item.at(showing.time + TICK, item.duration)
                item = showing = replace(item, caption=subtitles.at(item.source_time + TICK))
                looked_up = item.time
            yield item


def _with_waits(items: Shots) -> Generator[tuple[float, Shot | Sound | End]]:
    """Each item after the time until which the last picture is then sure to stay."""
    with closing(items):
        for item in items:
            yield item.end - MAX_WAITING_SOUND if isinstance(item, Sound) else item.time, item
