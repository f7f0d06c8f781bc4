"""From a name to a source: find its route, look at its content, and choose the reader for that.

Each reader's libraries load only once it is chosen, which keeps the start short.
"""

import os
import re
from contextlib import ExitStack, closing

from asciicam.errors import AsciicamError
from asciicam.sources import formats
from asciicam.sources.base import Items, Notify, Source
from asciicam.sources.inputs import Refused
from asciicam.sources.readers import Readers
from asciicam.sources.routes.content import Content, KeptContent, Route
from asciicam.sources.routes.local import FileRoute, open_local

URL = re.compile(r"[a-z][a-z0-9+.-]*://", re.IGNORECASE)


def open_source(name: str, notify: Notify) -> Source:
    """Files are checked at once. Streams and pipes may block, so they wait for the first `read`."""
    if isinstance(name, Refused):
        raise AsciicamError(name.reason)
    if URL.match(name.strip()) and not os.path.lexists(name):
        return _open_url(name.strip(), notify)  # a pasted one often brings a space
    route = open_local(name)
    return _open_route(route, notify) if isinstance(route, FileRoute) else Deferred(route, notify)


class Deferred(Source):
    """Stands for a pipe or a URL until its first read has shown what it holds."""

    def __init__(self, route: Route, notify: Notify) -> None:
        self.name = route.name
        self.seekable = False
        self._route = route
        self._notify = notify
        self._source: Source | None = None
        self._readers = Readers(self.name, lambda: (self._source or route).close())

    def read(self, start: float = 0.0, sound: bool = False) -> Items:
        return self._readers.track(self._read(start, sound))

    def close(self) -> None:
        self._readers.close()

    def _read(self, start: float, sound: bool) -> Items:
        source = self._source or _open_route(self._route, self._notify)
        self._source = source
        with closing(source.read(start, sound)) as items:
            for item in items:
                self._copy_facts(source)
                yield item
        self._copy_facts(source)

    def _copy_facts(self, source: Source) -> None:
        self.duration = source.duration
        self.live = source.live
        self.seekable = source.seekable
        self.still = source.still
        self.loops = source.loops
        self.has_sound = source.has_sound


def _open_url(url: str, notify: Notify) -> Source:
    from asciicam.sources.routes import urls

    url = urls.checked(url, urls.WEB_SCHEMES + urls.RTSP_SCHEMES)
    if url.startswith(urls.RTSP_SCHEMES):
        from asciicam.sources.video.rtsp import RtspMedium
        from asciicam.sources.video.source import Video

        return Video(RtspMedium(url), notify)
    from asciicam.sources.routes.web import WebRoute

    return Deferred(WebRoute(url), notify)


def _open_route(route: Route, notify: Notify) -> Source:
    """The source takes the route over."""
    with ExitStack() as held:
        held.callback(route.close)
        content = route.open() if isinstance(route, FileRoute) else KeptContent(route.open())
        held.callback(content.close)
        return _open_content(route, content, held, notify)


def _open_content(route: Route, content: Content, held: ExitStack, notify: Notify) -> Source:
    """A source that needs the route and its content later empties `held`."""
    found = formats.identify(content)
    if found not in formats.FOR_FFMPEG:
        from asciicam.sources.picture import open_picture

        if picture := open_picture(content, found, held, notify):
            return picture
    from asciicam.sources.video.opening import open_video

    video = open_video(route, content, found, notify)
    held.pop_all()
    return video
