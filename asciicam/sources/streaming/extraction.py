"""Asking yt-dlp what a page plays. It reads and writes no file of the user's."""

import re
import ssl
import warnings
from collections.abc import Mapping
from contextlib import closing
from http import HTTPStatus
from itertools import islice
from typing import Any
from urllib.parse import urlsplit

from asciicam.errors import AsciicamError, one_line, safe_to_show, shown_url
from asciicam.sources.io import retries, urls
from asciicam.sources.io.http import Refused

with warnings.catch_warnings():  # curl_cffi would add a filter for the whole process
    import yt_dlp
    from yt_dlp.cookies import YoutubeDLCookieJar
    from yt_dlp.networking import Request
    from yt_dlp.networking.exceptions import HTTPError, RequestError

type Rendition = Mapping[str, Any]  # one of yt-dlp's formats

SEEKABLE = "https?|m3u8(_native)?|http_dash_segments"
PROTOCOLS = (SEEKABLE, f"{SEEKABLE}|ism|f4m")  # in order of preference
CHOICE = "bestvideo*{0}+bestaudio{0}/best{0}/bestvideo*{0}"
SCHEMES = (*urls.WEB_SCHEMES, "ws", "wss", "data")
HEIGHT = 480  # enough for 200 columns
MAX_FRAGMENTS = 200_000
LONGEST_REASON = 200
# What yt-dlp adds to a reason for the users of its own command.
ADVICE = re.compile(r"^ERROR: (\[[^\]]*\] )?(\S+: )?|[.;]? (\(caused by|please report|Use --|See ).*", re.DOTALL)


class Site:
    """One page, and what its requests share."""

    def __init__(self, page: str) -> None:
        self.page = page
        self.name = shown_url(page)
        self.cookies = YoutubeDLCookieJar()
        self.insists_on_page = False  # a host has refused a referrer that names only the site

    def client(self) -> Any:
        """For one thread, which closes it."""
        yt_dlp.globals.plugin_dirs.value = []
        return _Client(self)

    def extract(self, failure: AsciicamError) -> list[Rendition]:
        """The picture, and its sound if that comes apart. `failure` stands if yt-dlp only meets the same."""
        try:
            with closing(self.client()) as client:
                client.add_default_info_extractors()
                video = client.extract_info(urls.without_login(self.page), download=False)
                while video and "entries" in video:
                    video = next(iter(video["entries"]), None)
                renditions = _renditions(video) if video else []
        except Exception as error:  # an extractor that a site has outdated may raise anything
            if isinstance(failure, Refused) and f"download webpage: HTTP Error {failure.status}" in str(error):
                raise failure from None
            raise AsciicamError(f"{self.name} is a web page {_problem(error)}") from None
        if not renditions:
            raise AsciicamError(f"{self.name} is a web page with no video that yt-dlp can find")
        return renditions

    def referrer(self, referrer: str, url: str) -> str:
        """As in browsers, another host learns only which site a request comes from. It never learns the query."""
        parts = urlsplit(referrer)
        if parts[:2] == urlsplit(url)[:2]:
            return referrer
        return f"{parts.scheme}://{parts.netloc}{parts.path if self.insists_on_page else '/'}"


def reason_of(error: BaseException) -> str:
    return safe_to_show(one_line(ADVICE.sub("", str(error))))[:LONGEST_REASON]


def _renditions(video: Rendition) -> list[Rendition]:
    """A format inherits the video's fields. A lazy list of fragments may need the client, so it is read now."""
    shared = {key: value for key, value in video.items() if key != "requested_formats"}
    renditions = [shared | each for each in video.get("requested_formats") or [{}]]
    for each in renditions:
        if each.get("fragments") is not None and not each.get("is_live"):
            each["fragments"] = list(islice(each["fragments"], MAX_FRAGMENTS + 1))
            if len(each["fragments"]) > MAX_FRAGMENTS:
                raise ValueError(f"it is over the limit of {MAX_FRAGMENTS:,} fragments")
    return [*renditions]


def _problem(error: Exception) -> str:
    if "Unsupported URL" in str(error):
        return "with no video that yt-dlp can find; name the address of the video or the picture itself"
    if "Requested format is not available" in str(error):
        return "with no video that comes by HTTP, HLS or DASH; download it first"
    return f"that yt-dlp cannot read ({reason_of(error)}); a newer yt-dlp may help"


class _Silence:
    def debug(self, message: str) -> None:
        """In the form of yt-dlp's logger. An error is raised as well."""

    warning = error = debug


class _SystemTrust:
    """Gives one of yt-dlp's request handlers the certificates that we trust."""

    def _make_sslcontext(self, **_: object) -> ssl.SSLContext:
        return urls.tls_context()


class _Client(yt_dlp.YoutubeDL):  # type: ignore[misc]
    """As a library, yt-dlp reads no configuration, browser cookies or .netrc unless it is told to."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self.cookiejar = site.cookies
        super().__init__(
            {
                "format": "/".join(CHOICE.format(f"[protocol~='^({each})$']") for each in PROTOCOLS),
                "format_sort": [f"res:{HEIGHT}", "vcodec:h264", "proto"],
                "check_formats": False,  # it would download samples into files
                "noplaylist": True,
                "playlist_items": "1",
                "lazy_playlist": True,
                "cachedir": False,
                "remote_components": [],
                "socket_timeout": urls.STALL_SECONDS,
                "retries": len(retries.DELAYS),
                "retry_sleep_functions": {"http": lambda n: retries.DELAYS[n]},
                "keep_fragments": True,  # there are no files to remove
                "noprogress": True,
                "logger": _Silence(),
                "color": "no_color",
            },
            auto_init=False,
        )

    def build_request_director(self, handlers: Any, preferences: Any = None) -> Any:
        trusting = [type(handler.__name__, (_SystemTrust, handler), {}) for handler in handlers]
        return super().build_request_director(trusting, preferences)

    def urlopen(self, request: Any) -> Any:
        """The page's password goes only to its own host, and only when that asks."""
        request = Request(request) if isinstance(request, str) else request
        asked = urlsplit(request.url)
        if asked.scheme not in SCHEMES:
            raise RequestError("it leads to something that is not on the web")
        try:
            return self._send(request)
        except HTTPError as error:
            page = urlsplit(self._site.page)
            own_host = asked[:2] == urlsplit(urls.without_login(self._site.page))[:2]
            if error.status == HTTPStatus.UNAUTHORIZED and own_host and page.username is not None:
                request.url = asked._replace(netloc=page.netloc).geturl()
            elif error.status == HTTPStatus.FORBIDDEN and "Referer" in request.headers and not own_host:
                self._site.insists_on_page = True
            else:
                raise
        return self._send(request)

    def _send(self, request: Any) -> Any:
        request = request.copy()
        if referrer := request.headers.get("Referer"):
            request.headers["Referer"] = self._site.referrer(referrer, request.url)
        return super().urlopen(request)
