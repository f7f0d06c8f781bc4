"""A program's own pictures as a source: taken from an iterable, or handed over as they come."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sized
from dataclasses import replace
from time import monotonic
from typing import Any

from asciicam.image import ArrayImage, Image
from asciicam.options import USUAL_PERIOD
from asciicam.render.renderer import Picture, as_image
from asciicam.sources.source import Frame, Items, Source, from_time

NAME = "pictures"
MOST_CHANNELS = 4


def source_of(pictures: Picture | Iterable[Picture], fps: float | None) -> Source:
    """Raises ValueError for what is neither."""
    if isinstance(pictures, Iterable) and not _is_one_array(pictures):
        return IteratedSource(pictures, fps)
    from asciicam.sources.picture.picture import StillSource

    return StillSource(as_image(pictures), NAME)


def _is_one_array(pixels: Any) -> bool:
    """And not a stack of them."""
    shape: tuple[int, ...] = getattr(pixels, "shape", ())
    return len(shape) == 2 or (len(shape) == 3 and shape[2] <= MOST_CHANNELS)


class IteratedSource(Source):
    """Each picture is one frame. Without `fps`, a video's frame keeps its duration."""

    name = NAME
    reads_ahead = False  # a generator may need its caller's thread

    def __init__(self, pictures: Iterable[Any], fps: float | None) -> None:
        self.seekable = not isinstance(pictures, Iterator)
        self.duration = len(pictures) / fps if fps and isinstance(pictures, Sized) else None
        self._pictures = pictures
        self._period = 1 / fps if fps else None

    def read(self, start: float = 0.0, sound: bool = False) -> Items:
        # A frame is drawn before the next is asked for, except that finding a later start looks one ahead.
        yield from from_time(self._frames(_copied_image if start else as_image), start)

    def _frames(self, image_of: Callable[[Picture], Image]) -> Iterator[Frame]:
        time = 0.0
        for picture in self._pictures:
            duration = self._period or (isinstance(picture, Frame) and picture.duration) or USUAL_PERIOD
            yield Frame(image_of(picture), time, duration)
            time += duration


class Feed:
    """Holds the newest picture that any thread has put in."""

    def __init__(self) -> None:
        self.image: Image | None = None
        self.changed = threading.Condition()

    def put(self, picture: Picture) -> None:
        image = _copied_image(picture)
        with self.changed:
            self.image = image
            self.changed.notify_all()


class FedSource(Source):
    name = NAME
    live = True
    seekable = False

    def __init__(self, feed: Feed) -> None:
        self._feed = feed
        self._closed = False

    def read(self, start: float = 0.0, sound: bool = False) -> Items:
        began = monotonic()
        image = None
        while image := self._after(image):
            yield Frame(image, monotonic() - began, USUAL_PERIOD)

    def close(self) -> None:
        with self._feed.changed:
            self._closed = True
            self._feed.changed.notify_all()

    def _after(self, shown: Image | None) -> Image | None:
        """Waits for another. None once it is closed."""
        with self._feed.changed:
            self._feed.changed.wait_for(lambda: self._closed or self._feed.image is not shown)
            return None if self._closed else self._feed.image


def _copied_image(picture: Picture) -> Image:
    """For one that is drawn later, when the caller may have written over the array."""
    image = as_image(picture)
    return replace(image, pixels=image.pixels.copy()) if isinstance(image, ArrayImage) else image
