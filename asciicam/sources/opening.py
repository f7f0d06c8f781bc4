"""From a name to a source: find its route, look at its content, and choose the reader for that.

Each reader's libraries load only once it is chosen, which keeps the start short.
"""

import os
import re
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import PurePosixPath
from urllib.parse import urlsplit

from asciicam.errors import AsciicamError
from asciicam.sources import probe
from asciicam.sources.deferred import Deferred
from asciicam.sources.io.content import Content, KeptContent, Route
from asciicam.sources.io.local import FileRoute, open_local
from asciicam.sources.lists import Refused
from asciicam.sources.source import Notify, Source

URL = re.compile(r"[a-z][a-z0-9+.-]*://", re.IGNORECASE)


def open_source(name: str, notify: Notify) -> Source:
    """Files are checked at once. Streams and pipes may block, so they wait for the first `read`."""
    if isinstance(name, Refused):
        raise AsciicamError(name.reason)
    if URL.match(name.strip()) and not os.path.lexists(name):
        return _open_url(name.strip(), notify)  # a pasted one often brings a space
    route = open_local(name)
    if isinstance(route, FileRoute):
        return _open_route(route, notify)
    return Deferred(route.name, partial(_open_route, route, notify), route.close)


def _open_url(url: str, notify: Notify) -> Source:
    from asciicam.sources.io import urls

    url = urls.checked(url, urls.WEB_SCHEMES + urls.RTSP_SCHEMES)
    if url.startswith(urls.RTSP_SCHEMES):
        from asciicam.sources.streaming.rtsp import RtspMedium
        from asciicam.sources.video.video import VideoSource

        video = VideoSource(RtspMedium(url), notify)
        return Deferred(video.name, video.checked, video.close)
    from asciicam.sources.io.http import WebRoute

    route = WebRoute(url)
    return Deferred(route.name, partial(_open_web, url, route, notify), route.close)


def _open_web(url: str, route: Route, notify: Notify) -> Source:
    from asciicam.sources.io.http import Forbidden

    try:
        return _open_route(route, notify)
    except probe.WebPage:
        return _open_page(url, notify)
    except Forbidden:
        # With no content to go by, an address that names no file is taken for a page.
        if not PurePosixPath(urlsplit(url).path).suffix:
            with suppress(AsciicamError):
                return _open_page(url, notify)
        raise


def _open_page(url: str, notify: Notify) -> Source:
    from asciicam.sources.streaming.sites import open_page

    return open_page(url, partial(_open_route, notify=notify), notify)


def _open_route(route: Route, notify: Notify) -> Source:
    """The source takes the route over."""
    with ExitStack() as held:
        held.callback(route.close)
        content = route.open() if isinstance(route, FileRoute) else KeptContent(route.open())
        held.callback(content.close)
        return _open_content(route, content, held, notify)


def _open_content(route: Route, content: Content, held: ExitStack, notify: Notify) -> Source:
    """A source that needs the route and its content later empties `held`."""
    found = probe.identify(content)
    if found not in probe.FOR_FFMPEG:
        from asciicam.sources.picture.picture import open_picture

        if picture := open_picture(content, found, held, notify):
            return picture
    from asciicam.sources.video.bytestream import open_video

    video = open_video(route, content, found, notify)
    held.pop_all()
    return video
