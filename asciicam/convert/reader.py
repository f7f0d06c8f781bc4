"""`asciicam.open`: a file, a URL or a camera, as frames.

FFmpeg is kept off the caller's thread: Ctrl-C would be raised in its callbacks, and be taken there for damage.
"""

import logging
import os
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Self, TypeAlias

from asciicam.errors import redact
from asciicam.options import DEFAULT_COLS
from asciicam.sources.choosing import Subs, choose_tracks
from asciicam.sources.io.local import status_of
from asciicam.sources.source import Frame, Notify, Source
from asciicam.threads import awaited, in_background, read_ahead

PathOrUrl: TypeAlias = str | os.PathLike[str]
READ_AHEAD = 1  # frames


def log_notice(message: str) -> None:
    """Where a notice goes unless the caller says otherwise."""
    logging.getLogger("asciicam").warning(redact(message))


class Video:
    """An open source. Iterating gives its frames, as fast as they can be read."""

    def __init__(self, source: Source, path: str | None = None) -> None:
        self.source = source
        self._path = path
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __iter__(self) -> Iterator[Frame]:
        return self.frames()

    @property
    def name(self) -> str:
        """Safe to show: it has no control characters and no password."""
        return self.source.name

    @property
    def duration(self) -> float | None:
        """In seconds, if that is known. A stream knows only once it has given a frame."""
        return self.source.duration

    def frames(self, start: float = 0) -> Iterator[Frame]:
        """From the frame that is on show at `start` seconds."""
        items = self.source.read(start)
        if not self.source.live:  # whose frames would go stale
            items = read_ahead(items, READ_AHEAD)
        with closing(items):
            for item in items:
                if isinstance(item, Frame):
                    yield item
                if self._closed:
                    return

    def close(self) -> None:
        self._closed = True
        self.source.close()

    def is_read_from(self, file: Path) -> bool:
        """Under whatever name or link."""
        if self._path is not None:
            with suppress(OSError):  # one of them is no file
                return os.path.samestat(status_of(self._path), file.stat())
        return False


def open_video(
    source: PathOrUrl | None = None,
    *,
    camera: int | None = None,
    cols: int = DEFAULT_COLS,
    reconnect: bool = False,
    notify: Notify = log_notice,
    subs: Subs = "off",
    audio: int | None = None,
) -> Video:
    """Open a video or a picture by its path or URL, or a camera by its number. `-` is standard input.

    A camera runs in the smallest mode that fills `cols` columns, and with `reconnect` is waited for if unplugged.
    `notify` hears of trouble that does not stop the frames, such as damage.
    `subs` is a subtitle file, a track's number, "off", or "auto" for a file beside the video or else its default track.
    `audio` is a sound track's number. Both count from 1.
    """
    for name, number in {"subs": subs, "audio": audio}.items():
        if isinstance(number, int) and number < 1:
            raise ValueError(f"{name} counts tracks from 1, not {number!r}")
    path = None if source is None else os.fspath(source)

    def opened() -> Video:
        with ExitStack() as held:
            source = held.enter_context(_open(path, camera, cols, reconnect, notify))
            choose_tracks(source, path, subs, audio, notify)
            held.pop_all()
        return Video(source, path)

    if camera is not None:
        return opened()  # here, since macOS asks for permission only on the main thread
    opening = in_background(opened, "opening")
    try:
        return awaited(opening)
    except BaseException:
        opening.add_done_callback(close_opened)
        raise


def close_opened(opening: Future[Video]) -> None:
    """For a video that is no longer wanted by the time that it is open."""
    if opening.exception() is None:
        opening.result().close()


def _open(path: str | None, camera: int | None, cols: int, reconnect: bool, notify: Notify) -> Source:
    """Each kind of source loads only its own libraries."""
    if path is not None and camera is None:
        from asciicam.sources.opening import open_source

        return open_source(path, notify)
    if path is None and camera is not None:
        from asciicam.sources.camera.camera import Camera

        if not isinstance(camera, int) or camera < 0:
            raise ValueError(f"camera must be a whole number from 0, not {camera!r}")
        return Camera(camera, cols, notify, reconnect)
    raise ValueError("give either a path or URL, or camera=N")
