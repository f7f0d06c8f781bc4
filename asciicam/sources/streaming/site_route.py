"""The way to what a page plays, under the page's name and with the rules of any other URL."""

from collections.abc import Mapping
from itertools import pairwise
from urllib.parse import parse_qs, quote, urljoin

from requests.structures import CaseInsensitiveDict
from yt_dlp.utils import update_url_query

from asciicam.sources.io.content import Content, MemoryContent
from asciicam.sources.io.http import Download, WebRoute
from asciicam.sources.io.urls import WEB_SCHEMES
from asciicam.sources.streaming.extraction import Rendition, Site

HLS = ("m3u8", "m3u8_native")
DASH = "http_dash_segments"
MADE = "http://made.invalid/"  # begins the addresses of our own playlists; never looked up
DOWNLOADER_FIELDS = ("request_extensions", "request_data", "hls_aes", "extra_param_to_key_url")


class SiteRoute(WebRoute):
    """Segments of any kind are given as HLS, whose reader can seek in them and keep two renditions together."""

    def __init__(self, site: Site, picture: Rendition, sound: Rendition | None = None) -> None:
        """`sound` is for a picture whose sound comes apart, both in segments."""
        super().__init__(site.page)
        self.has_served = True  # the page
        self._session.cookies.update(site.cookies)
        self._site = site
        self._rendition = picture
        self._playlists: dict[str, str] = {}  # by address
        self._own_urls = {_on_one_line(each["url"]) for each in (picture, sound) if each}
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
        query = self._rendition.get("extra_param_to_segment_url")
        if query and address not in self._own_urls:
            address = update_url_query(address, parse_qs(query))
        return Download(self, address, position, self.name)

    def _headers(self, url: str, position: int) -> Mapping[str, str]:
        headers = CaseInsensitiveDict(self._rendition.get("http_headers") or {})
        headers.pop("Accept-Encoding", None)
        if "Referer" in headers:
            headers["Referer"] = self._site.referrer(headers["Referer"], url)
        if self._session.should_strip_auth(self._rendition["url"], url):
            headers.pop("Authorization", None)
        # Some sites slow a longer request down.
        most = (self._rendition.get("downloader_options") or {}).get("http_chunk_size")
        headers["Range"] = f"bytes={position}-{position + most - 1 if most else ''}"
        return headers

    def _address_of(self, rendition: Rendition) -> str:
        if rendition["protocol"] != DASH:
            address = _on_one_line(rendition["url"])
            if playlist := rendition.get("hls_media_playlist_data"):
                self._playlists[address] = playlist
            return address
        lines = ["#EXT-X-TARGETDURATION:10"]
        for fragment in rendition["fragments"]:
            address = _on_one_line(fragment.get("url") or urljoin(rendition["fragment_base_url"], fragment["path"]))
            if fragment.get("duration"):
                lines += [f"#EXTINF:{fragment['duration']:f},", address]
            else:
                lines.append(f'#EXT-X-MAP:URI="{address}"')
        return self._made(*lines, "#EXT-X-ENDLIST")

    def _made(self, *lines: str) -> str:
        address = f"{MADE}{len(self._playlists)}"
        self._playlists[address] = "\n".join(["#EXTM3U", *lines])
        return address


def can_fetch(rendition: Rendition) -> bool:
    """Whether this route can, without yt-dlp's downloader."""
    protocol = rendition["protocol"]
    if rendition.get("is_live") and protocol in HLS:
        return True  # that downloader cannot
    if any(map(rendition.get, DOWNLOADER_FIELDS)) or rendition.get("format_index") is not None:
        return False
    if protocol == DASH:
        return not rendition.get("is_live") and _is_timed(rendition["fragments"])
    return protocol in (*WEB_SCHEMES, *HLS)


def is_segmented(rendition: Rendition) -> bool:
    return rendition["protocol"] in (*HLS, DASH)


def _is_timed(fragments: list[Mapping[str, object]]) -> bool:
    """A lone fragment with no duration is the header of those after it."""
    timed = [bool(fragment.get("duration")) for fragment in fragments]
    return any(timed[-1:]) and all(map(any, pairwise(timed)))


def _on_one_line(url: str) -> str:
    return quote(url, safe="%/:=&?~#+!$,;'@()*[]")
