"""An input opened by FFmpeg, which is given its bytes and may open nothing by itself."""

import os
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import av
from av.container import InputContainer

from asciicam.errors import AsciicamError
from asciicam.options import MAX_PIXELS
from asciicam.sources.io.arrivals import TimedContent
from asciicam.sources.io.content import Content, Cursor, MemoryContent
from asciicam.sources.video.parts import Watched
from asciicam.sources.video.streams import choose_video

OPTIONS = {
    "protocol_whitelist": "none",
    "max_pixels": str(MAX_PIXELS),
    "merge_pmt_versions": "1",  # a broadcast may go on under new stream numbers
}
QUICK_START = {"analyzeduration": "500000"}  # microseconds; what is read to find the format is lag for good


class Container:
    """FFmpeg's container, and what only its opener knows about it."""

    input: InputContainer

    def __init__(self, explain: Callable[[av.FFmpegError], AsciicamError]) -> None:
        self.failure: AsciicamError | None = None  # of the route, which FFmpeg took for the end
        self.skipped: deque[AsciicamError] = deque()  # why segments were left out, until the user is told
        self.sized = False  # whether any of its bytes can be read at any time
        self.timed_content: TimedContent | None = None
        self.watched_content: Watched | None = None
        self.discontinuous = False  # whether it says that its timestamps start over
        self.begins_at = 0.0  # seconds of the video that were left out before it
        self.held = ExitStack()
        self._explain = explain

    def open(self, target: Any, options: dict[str, str], **more: Any) -> None:
        with self.closed_on_error(), self.explained():
            self.input = av.open(target, "r", options=OPTIONS | options, **more)
            self.held.callback(self.input.close)

    def close(self) -> None:
        self.held.close()

    def fail(self, error: AsciicamError) -> None:
        self.failure = self.failure or error

    @contextmanager
    def explained(self) -> Iterator[None]:
        """FFmpeg's own message would hold the whole URL, and may be only the result of a failure of the route."""
        try:
            yield
        except (av.FFmpegError, AsciicamError) as error:
            if cause := self.failure or next(iter(self.skipped), None):
                raise cause from None
            raise (error if isinstance(error, AsciicamError) else self._explain(error)) from None

    @contextmanager
    def closed_on_error(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            self.close()
            raise


class Opener(ABC):
    """Opens one input in FFmpeg, anew for each read."""

    name: str  # safe to show
    may_be_live: bool
    repeatable: bool  # whether `open` may be called again
    advice = "try another copy"  # if it cannot be decoded

    @abstractmethod
    def open(self, start: float = 0.0) -> Container:
        """A container that is `discontinuous` cannot be sought, so it leaves out what it can before `start`."""

    def close(self) -> None:  # noqa: B027 - they may share nothing
        """Let go of what its containers share."""

    def explain(self, error: av.FFmpegError) -> AsciicamError:
        return AsciicamError(f"{self.name} is not a video or a picture, or is too damaged to open; {self.advice}")


class PyAvFile:
    """Content as the file that PyAV wants. An error cannot be raised through FFmpeg, so it reads as the end."""

    def __init__(self, cursor: Cursor, seekable: bool, fail: Callable[[AsciicamError], None], name: str = "") -> None:
        self.name = name  # FFmpeg reads meaning into names, so only a playlist is given one
        self.tell = cursor.tell
        self.close = cursor.content.close
        self._cursor = cursor
        self._seekable = seekable
        self._fail = fail
        self._failed = False

    def read(self, count: int) -> bytes:
        try:
            return b"" if self._failed else self._cursor.read(count)
        except AsciicamError as error:
            self._failed = True
            self._fail(error)
            return b""

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        return min(self._cursor.seek(offset, whence), 2**63 - 1)  # a damaged index points anywhere

    def seekable(self) -> bool:
        return self._seekable


def has_frame(picture: Content) -> bool:
    """Whether FFmpeg can decode it."""
    file: Any = PyAvFile(Cursor(MemoryContent(picture.whole(), picture.name)), True, lambda _: None)
    try:
        with av.open(file, "r", options=OPTIONS) as opened:
            return next(opened.decode(choose_video(opened, picture.name)), None) is not None
    except av.FFmpegError, AsciicamError:
        return False
