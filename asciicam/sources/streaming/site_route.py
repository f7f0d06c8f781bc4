"""The way to what a page plays, under the page's name and with the rules of any other URL."""

from collections.abc import Mapping
from http.cookiejar import CookieJar
from typing import Any, TypeAlias
from urllib.parse import quote, urljoin, urlsplit

from requests.structures import CaseInsensitiveDict

from asciicam.errors import AsciicamError
from asciicam.sources.io.content import Content, MemoryContent
from asciicam.sources.io.http import Download, WebRoute

Rendition: TypeAlias = Mapping[str, Any]  # one of yt-dlp's formats
DASH = "http_dash_segments"
MADE = "http://made.invalid/"  # begins the addresses of our own playlists; never looked up


class SiteRoute(WebRoute):
    """Segments of any kind are given as HLS, whose reader can seek in them and keep two renditions together."""

    def __init__(self, page: str, cookies: CookieJar, picture: Rendition, sound: Rendition | None = None) -> None:
        """`sound` is for a picture whose sound comes apart, both in segments."""
        super().__init__(page)
        self._session.cookies.update(cookies)
        self._rendition = picture
        self._playlists: dict[str, str] = {}  # by address
        self._address = self._address_of(picture)
        if sound:
            self._address = self._made(
                f'#EXT-X-MEDIA:TYPE=AUDIO,GROUP-ID="sound",NAME="sound",DEFAULT=YES,URI="{self._address_of(sound)}"',
                '#EXT-X-STREAM-INF:BANDWIDTH=1,AUDIO="sound"',
                self._address,
            )

    def open(self) -> Content:
        return self.follow(self._address)

    def follow(self, address: str, position: int = 0) -> Content:
        """Under the page's name, since even the path of such an address may be a secret."""
        if address in self._playlists:
            playlist = MemoryContent(self._playlists[address].encode(), self.name)
            playlist.address = address
            return playlist
        return Download(self, address, position, self.name)

    def _headers(self, url: str, position: int) -> Mapping[str, str]:
        headers = CaseInsensitiveDict(self._rendition.get("http_headers") or {})
        headers.pop("Accept-Encoding", None)
        if "Referer" in headers:
            headers["Referer"] = own_referrer(headers["Referer"], url)
        if self._session.should_strip_auth(self._rendition["url"], url):
            headers.pop("Authorization", None)
        # Some sites slow a longer request down.
        most = (self._rendition.get("downloader_options") or {}).get("http_chunk_size")
        headers["Range"] = f"bytes={position}-{position + most - 1 if most else ''}"
        return headers

    def _address_of(self, rendition: Rendition) -> str:
        if rendition["protocol"] != DASH:
            return _on_one_line(rendition["url"])
        fragments = rendition.get("fragments")
        if rendition.get("is_live") or not isinstance(fragments, list) or not fragments:
            raise self._unplayable()
        lines = ["#EXT-X-TARGETDURATION:10"]
        for fragment in fragments:
            address = _on_one_line(fragment.get("url") or urljoin(rendition["fragment_base_url"], fragment["path"]))
            if fragment.get("duration"):
                lines += [f"#EXTINF:{fragment['duration']:f},", address]
            elif fragment is fragments[0]:
                lines.append(f'#EXT-X-MAP:URI="{address}"')
            else:
                raise self._unplayable()
        return self._made(*lines, "#EXT-X-ENDLIST")

    def _made(self, *lines: str) -> str:
        address = f"{MADE}{len(self._playlists)}"
        self._playlists[address] = "\n".join(["#EXTM3U", *lines])
        return address

    def _unplayable(self) -> AsciicamError:
        return AsciicamError(f"{self.name} has a DASH stream that is live or untimed, which is not supported")


def is_segmented(rendition: Rendition) -> bool:
    return not rendition["protocol"].startswith("http") or rendition["protocol"] == DASH


def own_referrer(referrer: str, url: str) -> str:
    """As in browsers, another host learns only which site a request comes from."""
    parts = urlsplit(referrer)
    return referrer if parts[:2] == urlsplit(url)[:2] else f"{parts.scheme}://{parts.netloc}/"


def _on_one_line(url: str) -> str:
    return quote(url, safe="%/:=&?~#+!$,;'@()*[]")
