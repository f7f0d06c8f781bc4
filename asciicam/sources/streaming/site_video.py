"""The video that yt-dlp has found, as a source. Our own routes fetch it where they can, since they can seek."""

import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from http import HTTPStatus

from asciicam.errors import AsciicamError, Notify
from asciicam.options import clock_time
from asciicam.sources import probe
from asciicam.sources.io.content import KeptContent, Route
from asciicam.sources.io.http import Refused
from asciicam.sources.source import Source
from asciicam.sources.streaming.extraction import Rendition, Site
from asciicam.sources.streaming.hls import HlsOpener
from asciicam.sources.streaming.paired import PairedSource
from asciicam.sources.streaming.site_download import DownloaderRoute
from asciicam.sources.streaming.site_route import SiteRoute, can_fetch, is_segmented
from asciicam.sources.video.bytestream import ContentOpener, playable
from asciicam.sources.video.container import Opener
from asciicam.sources.video.video import VideoSource

MAX_WAIT_SECONDS = 120  # for a video to become available, as after an advert
QUIET_WAIT_SECONDS = 5


def open_site(site: Site, failure: AsciicamError, open_route: Callable[[Route], Source], notify: Notify) -> Source:
    renditions = site.extract(failure)
    _wait_for(renditions, site.name, notify)

    def by_downloader() -> Source:
        source = _opened([DownloaderRoute(site, each, notify) for each in renditions], open_route, notify)
        if "fragments" in renditions[0]:
            source.duration = renditions[0].get("duration")  # FFmpeg has seen only the first
        return source

    def by_routes() -> Source:
        groups = [renditions] if all(map(is_segmented, renditions)) else [[each] for each in renditions]
        return _opened([SiteRoute(site, *group) for group in groups], open_route, notify)

    if not all(map(can_fetch, renditions)):
        return by_downloader()
    try:
        return by_routes()
    except Refused as refusal:
        if refusal.status != HTTPStatus.NOT_FOUND and not refusal.temporary:
            site.insists_on_page = True
            for attempt in (by_routes, by_downloader):
                with suppress(AsciicamError):
                    return attempt()
        raise


def _wait_for(renditions: Sequence[Rendition], name: str, notify: Notify) -> None:
    seconds = max(each.get("available_at") or 0 for each in renditions) - time.time()
    if seconds > MAX_WAIT_SECONDS:
        raise AsciicamError(f"{name} will not be available for another {clock_time(seconds)}; try again then")
    if seconds > QUIET_WAIT_SECONDS:
        notify(f"waiting {seconds:.0f} s, as the site requires")
    time.sleep(max(0, seconds))


def _opened(routes: Sequence[Route], open_route: Callable[[Route], Source], notify: Notify) -> Source:
    """A second route has the sound."""
    if len(routes) == 1:
        return open_route(routes[0])
    with ExitStack() as held:
        for route in routes:
            held.callback(route.close)
        video = VideoSource(_opener(routes[0], held), notify)
        held.callback(video.close)
        paired = PairedSource(video, _opener(routes[1], held), notify)
        held.pop_all()
    return paired


def _opener(route: Route, held: ExitStack) -> Opener:
    content = KeptContent(route.open())
    held.callback(content.close)
    kind = probe.identify(content)
    if kind == "playlist":
        return HlsOpener(route, content)
    return ContentOpener(route, playable(content, kind), kind, watch_for=None)
