"""A source's frames and sound in step, even if its file stores the picture after all the sound."""

import heapq
from contextlib import closing
from itertools import islice

from asciicam.sources.base import SOUND_LEAD, Frame, Items, Sound, Source

MAX_WAITING_SOUND = 10  # seconds; with more than this, no frame is about to come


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
