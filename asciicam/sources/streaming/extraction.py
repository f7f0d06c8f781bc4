"""Asking yt-dlp what a page plays. It downloads nothing, and reads and writes no file of the user's."""

import re
import ssl
from http import HTTPStatus
from http.cookiejar import CookieJar
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import yt_dlp
from yt_dlp.networking import Request
from yt_dlp.networking._requests import RequestsRH
from yt_dlp.networking.exceptions import HTTPError, RequestError

from asciicam.errors import AsciicamError, printable, shown_url
from asciicam.sources.io import urls
from asciicam.sources.streaming.site_route import Rendition, own_referrer

PLAYABLE = "[protocol~='^(https?|m3u8(_native)?|http_dash_segments)$']"
HEIGHT = 480  # enough for 200 columns
LONGEST_REASON = 200
# What yt-dlp adds to a reason for the users of its own command.
ADVICE = re.compile(r"^ERROR: (\[[^\]]*\] )?(\S+: )?|[.;]? (\(caused by|please report|Use --|See ).*", re.DOTALL)


class Found(NamedTuple):
    picture: Rendition  # perhaps with sound
    sound: Rendition | None  # if that comes apart
    cookies: CookieJar  # that the site has just set


def extract(page: str) -> Found:
    name = shown_url(page)
    yt_dlp.globals.plugin_dirs.value = []
    try:
        with _Extractor(page) as extractor:
            video = extractor.extract_info(urls.without_login(page), download=False)
            cookies = extractor.cookiejar
    except Exception as error:  # an extractor that a site has outdated may raise anything
        raise AsciicamError(f"{name} is a web page {_problem(error)}") from None
    while video and "entries" in video:
        video = next(iter(video["entries"]), None)
    if not video:
        raise AsciicamError(f"{name} is a web page with no video that yt-dlp can find")
    picture, *sound = ({**each, "is_live": video.get("is_live")} for each in video.get("requested_formats") or [video])
    return Found(picture, sound[0] if sound else None, cookies)


def _problem(error: Exception) -> str:
    reason = str(error)
    if "Unsupported URL" in reason:
        return "with no video that yt-dlp can find; name the address of the video or the picture itself"
    if "Requested format is not available" in reason:
        return "with no video that comes by HTTP, HLS or DASH; download it first"
    reason = " ".join(ADVICE.sub("", reason).split())
    return f"that yt-dlp cannot read ({printable(reason)[:LONGEST_REASON]}); a newer yt-dlp may help"


class _Silence:
    def debug(self, message: str) -> None:
        """In the form of yt-dlp's logger. An error is raised as well."""

    warning = error = debug


class _SystemTrustRH(RequestsRH):  # type: ignore[misc]
    """The only way out: HTTP and HTTPS, with the certificates that we trust."""

    def _make_sslcontext(self, **_: object) -> ssl.SSLContext:
        return urls.tls_context()


class _Extractor(yt_dlp.YoutubeDL):  # type: ignore[misc]
    """As a library, yt-dlp reads no configuration, browser cookies or .netrc unless it is told to."""

    def __init__(self, page: str) -> None:
        self._page = page
        super().__init__(
            {
                "format": f"bestvideo*{PLAYABLE}+bestaudio{PLAYABLE}/best{PLAYABLE}/bestvideo*{PLAYABLE}",
                "format_sort": [f"res:{HEIGHT}", "vcodec:h264", "proto"],
                "check_formats": False,  # it would download samples into files
                "noplaylist": True,
                "playlist_items": "1",
                "lazy_playlist": True,
                "cachedir": False,
                "remote_components": [],
                "socket_timeout": urls.STALL_SECONDS,
                "extractor_retries": 0,
                "logger": _Silence(),
                "color": "no_color",
            }
        )

    def build_request_director(self, *_: object) -> Any:
        return super().build_request_director([_SystemTrustRH])

    def urlopen(self, request: Any) -> Any:
        """The page's password goes only to its own host, and only when that asks."""
        request = Request(request) if isinstance(request, str) else request
        asked = urlsplit(request.url)
        if asked.scheme not in urls.WEB_SCHEMES:
            raise RequestError("it leads to something that is not on the web")
        if referrer := request.headers.get("Referer"):
            request.headers["Referer"] = own_referrer(referrer, request.url)
        try:
            return super().urlopen(request)
        except HTTPError as error:
            page = urlsplit(self._page)
            own_host = asked[:2] == urlsplit(urls.without_login(self._page))[:2]
            if error.status != HTTPStatus.UNAUTHORIZED or page.username is None or not own_host:
                raise
        request.url = asked._replace(netloc=page.netloc).geturl()
        return super().urlopen(request)
