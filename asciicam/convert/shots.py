"""When each of the output's frames begins: with the source's, at a constant rate, or as a caption changes."""

from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass, replace
from typing import TypeAlias

from asciicam.sources.source import MAX_WAITING_SOUND, SOUND_LEAD, TICK, Frame, Sound
from asciicam.sources.subtitles.subtitles import Subtitles

JITTER = 0.001  # seconds; some files round their frames' times to this
CAPTION_STEP = 0.05  # how often the caption is looked up while a picture is held
CAPTION_ROOM = 1.5 * CAPTION_STEP  # for one more look-up, so that no repeat is a mere flicker before the next picture


@dataclass(frozen=True)
class Shot(Frame):
    """A frame of the output, timed from its start."""

    source_time: float
    uncut_duration: float  # the first may have begun before the start, or be the first of a late track
    caption: str = ""
    repeat: bool = False  # it has the picture of the one before

    def at(self, time: float, duration: float) -> "Shot":
        return replace(self, time=time, duration=duration, source_time=self.source_time + time - self.time)


Shots: TypeAlias = Generator[Shot | Sound, None, None]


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
            elif item:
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
            if item:
                yield item


def _with_waits(items: Shots) -> Generator[tuple[float, Shot | Sound | None], None, None]:
    """Each item after the time until which the last picture is then sure to stay; and likewise None, at the end."""
    picture_end = sound_end = 0.0
    with closing(items):
        for item in items:
            if isinstance(item, Shot):
                picture_end = item.time + item.duration
                yield item.time, item
            else:
                sound_end = item.end
                yield item.end - MAX_WAITING_SOUND, item
    yield common_end(picture_end, sound_end), None
