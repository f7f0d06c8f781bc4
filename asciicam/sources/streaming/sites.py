"""Which URLs go to yt-dlp. Any other loads nothing of it."""

from collections.abc import Callable
from http import HTTPStatus
from importlib.util import find_spec
from pathlib import PurePosixPath
from urllib.parse import urlsplit

from asciicam.errors import AsciicamError, Notify, shown_url
from asciicam.sources import probe
from asciicam.sources.io.content import Route
from asciicam.sources.io.http import Refused
from asciicam.sources.io.urls import HungUp
from asciicam.sources.source import Source


def may_be_page(url: str, failure: AsciicamError, head: bytes | None) -> bool:
    """`failure` is why it does not play as it is, and `head` is how its content begins, if the server gave any."""
    if isinstance(failure, Refused) and head is None:
        return failure.status != HTTPStatus.NOT_FOUND or not PurePosixPath(urlsplit(url).path).suffix
    if isinstance(failure, Refused):  # a segment
        return failure.status == HTTPStatus.FORBIDDEN
    if head is None:
        return isinstance(failure, HungUp)
    if element := probe.first_element(head):
        return element != "svg"
    return not head or isinstance(failure, probe.WebPage)


def open_page(page: str, failure: AsciicamError, open_route: Callable[[Route], Source], notify: Notify) -> Source:
    """`open_route` opens a video as any other URL's is. Raises `failure` again if yt-dlp has nothing to add to it."""
    if not find_spec("yt_dlp"):
        if isinstance(failure, probe.WebPage):
            raise AsciicamError(f"{shown_url(page)} is a web page; to play its video, install the extra `sites`")
        if isinstance(failure, Refused):
            raise AsciicamError(f"{failure}, or install the extra `sites` if it is a site's page")
        raise failure
    from asciicam.sources.streaming.extraction import Site
    from asciicam.sources.streaming.site_video import open_site

    return open_site(Site(page), failure, open_route, notify)
