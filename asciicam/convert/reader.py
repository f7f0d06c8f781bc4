"""`asciicam.open`: a file, a URL or a camera, as frames."""

import math
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import closing, suppress
from functools import partial

from asciicam.closable import Closable
from asciicam.errors import AsciicamError, Notify, log_notice
from asciicam.options import DEFAULT_COLS
from asciicam.sources.inputs import PathOrUrl, named
from asciicam.sources.opening import close_opened, open_source
from asciicam.sources.source import Frame, Source
from asciicam.sources.subtitles.subtitles import Subs
from asciicam.threads import awaited, in_background, read_ahead

READ_AHEAD = 1  # frames


class Video(Closable):
    """Iterating gives its frames, as fast as they can be read."""

    def __init__(self, source: Source | Future[Source], name: str = "") -> None:
        """A source that is still opening needs its `name`."""
        self.name = source.name if isinstance(source, Source) else name  # safe to show
        self._source = source
        self._closed = False

    def __iter__(self) -> Iterator[Frame]:
        return self.frames()

    @property
    def source(self) -> Source:
        """Waits until it is open, and raises AsciicamError if that fails."""
        return self._source if isinstance(self._source, Source) else awaited(self._source)

    @property
    def duration(self) -> float | None:
        """In seconds, if that is known."""
        with suppress(AsciicamError):  # the first frame will say why
            return self.source.duration
        return None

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
        if isinstance(self._source, Source):
            self._source.close()
        else:
            self._source.add_done_callback(close_opened)


def open_video(
    source: PathOrUrl | None = None,
    *,
    camera: int | None = None,
    cols: int = DEFAULT_COLS,
    reconnect: bool = False,
    notify: Notify = log_notice,
    subs: Subs = "off",
    subs_delay: float = 0.0,
    audio: int | None = None,
) -> Video:
    """Open a video or a picture by its path or URL, or a camera by its number. `-` is standard input.

    A URL or a pipe opens in the background, and so is refused only at its first frame.
    A camera runs in the smallest mode that fills `cols` columns, and with `reconnect` is waited for if unplugged.
    `notify` hears of trouble that does not stop the frames, such as damage.
    `subs` is a subtitle file, a language, a track's number, "off", or "auto" for what the viewer would show.
    They come `subs_delay` seconds later. `audio` is a sound track's number. Tracks count from 1.
    """
    for name, number in {"subs": subs, "audio": audio}.items():
        if isinstance(number, int) and number < 1:
            raise ValueError(f"{name} counts tracks from 1, not {number!r}")
    if not math.isfinite(subs_delay):
        raise ValueError(f"subs_delay must be a number of seconds, not {subs_delay!r}")
    input = named(source, camera)
    opened = partial(
        open_source, input, notify, cols=cols, reconnect=reconnect, subs=subs, subs_delay=subs_delay, audio=audio
    )
    return Video(in_background(opened, "opening"), input.title) if input.may_stall else Video(opened())
