"""The video on a web page: yt-dlp finds it, and our own routes fetch it."""

from collections.abc import Callable
from contextlib import ExitStack
from importlib.util import find_spec

from asciicam.errors import AsciicamError, Notify, shown_url
from asciicam.sources import probe
from asciicam.sources.io.content import KeptContent, Route
from asciicam.sources.source import Source
from asciicam.sources.streaming.hls import HlsMedium
from asciicam.sources.streaming.paired import PairedSource
from asciicam.sources.streaming.site_route import SiteRoute, is_segmented
from asciicam.sources.video.bytestream import ContentMedium, playable
from asciicam.sources.video.container import Medium
from asciicam.sources.video.video import VideoSource


def open_page(page: str, open_route: Callable[[Route], Source], notify: Notify) -> Source:
    """`open_route` opens a video that is in one piece, as any other URL's is."""
    if not find_spec("yt_dlp"):
        raise AsciicamError(
            f"{shown_url(page)} is a web page; to play its video, install the extra `sites` (pip install yt-dlp)"
        )
    from asciicam.sources.streaming.extraction import extract

    picture, sound, cookies = extract(page)
    if sound is None or (is_segmented(picture) and is_segmented(sound)):
        return open_route(SiteRoute(page, cookies, picture, sound))
    with ExitStack() as held:
        video = VideoSource(_medium(SiteRoute(page, cookies, picture), held), notify)
        held.callback(video.close)
        paired = PairedSource(video, _medium(SiteRoute(page, cookies, sound), held), notify)
        held.pop_all()
    return paired


def _medium(route: Route, held: ExitStack) -> Medium:
    held.callback(route.close)
    content = KeptContent(route.open())
    held.callback(content.close)
    kind = probe.identify(content)
    if kind == "playlist":
        return HlsMedium(route, content)
    return ContentMedium(route, playable(content, kind), kind, watch_for=None)
