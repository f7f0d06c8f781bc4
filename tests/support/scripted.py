"""A source that the tests control, and waiting for threads."""

import time

import numpy as np

from asciicam.image import ArrayImage
from asciicam.sources.source import SAMPLE_RATE, Frame, Sound, Source, from_time

RATE = 25
PATIENCE = 30
IMAGE = ArrayImage(np.zeros((48, 64, 3), np.uint8))
TONE = np.full((SAMPLE_RATE // RATE, 2), 1000, np.int16)


class Scripted(Source):
    """`while_reading` runs before each item, which is where a real source blocks."""

    name = "scripted"

    def __init__(self, seconds=600, kind="file", has_sound=False):
        self.seconds = seconds
        self.live = kind == "live"
        self.seekable = kind == "file"
        self.duration = seconds if self.seekable else None
        self.has_sound = has_sound
        self.on_open = lambda start: None
        self.while_reading = lambda: None
        self.open_reads = 0
        self.starts = []  # of every read so far
        self.frames_read = 0

    def read(self, start=0.0, sound=False):
        self.starts.append(start)
        self.on_open(start)
        self.open_reads += 1
        try:
            for item in from_time(self._items(), 0 if self.live else start):
                self.while_reading()
                self.frames_read += isinstance(item, Frame)
                yield item
        finally:
            self.open_reads -= 1

    def _items(self):
        for index in range(round(self.seconds * RATE)):
            if self.has_sound:
                yield Sound(TONE, index / RATE)
            yield Frame(IMAGE, index / RATE, 1 / RATE)


class OnePicture(Scripted):
    """With long sound, a second at a time."""

    def __init__(self, seconds, stored_last):
        super().__init__(seconds, has_sound=True)
        self.stored_last = stored_last
        self.heard = 0

    def read(self, start=0.0, sound=False):
        picture = [Frame(IMAGE, 0, 1 / RATE)]
        yield from [] if self.stored_last else picture
        for second in range(round(start), self.seconds if sound else 0):
            self.heard = second
            yield Sound(np.zeros((SAMPLE_RATE, 2), np.int16), second)
        yield from picture if self.stored_last else []


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)
