"""From the URL of a page to a source."""

from collections.abc import Callable
from contextlib import ExitStack
from importlib.util import find_spec

from asciicam.errors import AsciicamError
from asciicam.sources import formats
from asciicam.sources.base import Notify, Source
from asciicam.sources.routes import urls
from asciicam.sources.routes.content import KeptContent, Route
from asciicam.sources.sites.route import SiteRoute, is_segmented
from asciicam.sources.video.container import Medium
from asciicam.sources.video.opening import open_medium
from asciicam.sources.video.paired import PairedVideo
from asciicam.sources.video.source import Video


def open_page(page: str, open_route: Callable[[Route], Source], notify: Notify) -> Source:
    """`open_route` opens a video that is in one piece, as any other URL's is."""
    if not find_spec("yt_dlp"):
        raise AsciicamError(
            f"{urls.shown(page)} is a web page; to play its video, install the extra `sites` (pip install yt-dlp)"
        )
    from asciicam.sources.sites.extraction import extract

    picture, sound, cookies = extract(page)
    if sound is None or (is_segmented(picture) and is_segmented(sound)):
        return open_route(SiteRoute(page, cookies, picture, sound))
    with ExitStack() as held:
        video = Video(_medium(SiteRoute(page, cookies, picture), held), notify).checked()
        held.callback(video.close)
        paired = PairedVideo(video, _medium(SiteRoute(page, cookies, sound), held), notify)
        held.pop_all()
    return paired


def _medium(route: Route, held: ExitStack) -> Medium:
    held.callback(route.close)
    content = KeptContent(route.open())
    held.callback(content.close)
    return open_medium(route, content, formats.identify(content))
