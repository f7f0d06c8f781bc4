"""HLS. FFmpeg keeps the time and joins the segments, but every byte comes through the playlist's route.

Each address in a playlist is replaced by an alias before FFmpeg sees it. So FFmpeg resolves nothing itself, and
when it asks for an alias, we know what kind of thing it wants.
"""

from collections.abc import Mapping
from contextlib import closing, suppress
from urllib.parse import quote, unquote

import av

from asciicam.errors import AsciicamError
from asciicam.sources import probe
from asciicam.sources.io.content import MAX_HELD_BYTES, Content, Cursor, MemoryContent, Route, Unavailable
from asciicam.sources.streaming import manifest
from asciicam.sources.video.container import QUICK_START, Container, Feed, Medium

ALIAS = "http://playlist.invalid/"  # never looked up
OPTIONS = QUICK_START | {"http_persistent": "0", "http_multiple": "0", "extension_picky": "0"}
SILENCE_SECONDS = 30  # a live playlist is silent for as long as a segment lasts
MAX_SKIPPED_IN_A_ROW = 10
AES_BLOCK = 16


class HlsMedium(Medium):
    may_be_live = True
    repeatable = True
    advice = "check its segments"

    def __init__(self, route: Route, content: Content) -> None:
        self.name = route.name
        self._route = route
        self._unread: Content | None = content

    def open(self, start: float = 0.0) -> Container:
        content = self._unread or self._route.open()
        self._unread = None
        container = Container(self.explain)
        fetcher = _Fetcher(self._route, container, start)
        playlist = fetcher.playlist(content)
        feed = Feed(Cursor(playlist), False, container.fail, name=_alias("playlist", content.address))
        container.open(feed, OPTIONS, format="hls", timeout=SILENCE_SECONDS, io_open=fetcher.open)
        container.begins_at = min(fetcher.first_starts, default=0.0)
        return container

    def close(self) -> None:
        self._route.close()

    def explain(self, error: av.FFmpegError) -> AsciicamError:
        if isinstance(error, av.error.ExitError):
            return AsciicamError(f"{self.name} stalled, sending nothing for {SILENCE_SECONDS} s; check the stream")
        return AsciicamError(f"{self.name} is a playlist with no segment that can be played; {self.advice}")


class _Fetcher:
    """Answers the requests of one container."""

    def __init__(self, route: Route, container: Container, start: float) -> None:
        self.first_starts: list[float] = []  # of the first segment that is wanted from each playlist
        self._route = route
        self._container = container
        self._start = start
        self._skipped_in_a_row = 0

    def open(self, alias: str, _flags: int, options: Mapping[str, str]) -> Feed:
        """In the form of PyAV's `io_open`."""
        role, _, address = alias.partition(ALIAS)[2].partition("/")
        fail = self._skip if role == "segment" else self._container.fail
        cursor = Cursor(MemoryContent(b"", ""))
        try:
            if address and not self._container.failure:
                cursor = self._fetch(role, unquote(address, errors="surrogateescape"), alias, options)
        except AsciicamError as error:
            fail(error)
        return Feed(cursor, False, fail)

    def playlist(self, content: Content) -> Content:
        """With a single variant, or FFmpeg would download from them all, and with aliases for its addresses."""
        with closing(content):
            lines = manifest.split(probe.whole_text(content).decode("utf-8-sig", "surrogateescape"))
        if manifest.has_drm(lines):
            raise AsciicamError(f"{self._route.name} is protected by DRM, which is not supported")
        if variants := manifest.variants(lines):
            lines = self._first_available(variants, content.address)
        self._container.joined |= manifest.DISCONTINUITY in lines
        parsed = list(manifest.parse(lines))
        wanted = [line.start for line in parsed if line.role == "segment" and line.end > self._start]
        if self._start:
            self.first_starts += wanted[:1]
        text = "".join(self._aliased(line, content.address) + "\n" for line in parsed)
        return MemoryContent(text.encode(errors="replace"), content.name)

    def _first_available(self, variants: list[list[str]], base: str) -> list[str]:
        for variant in variants[:-1]:
            with suppress(Unavailable), closing(self._route.follow(self._route.resolve(base, variant[-1]))):
                return variant
        return variants[-1]

    def _aliased(self, line: manifest.Entry, base: str) -> str:
        if line.role is None:
            return line.text
        unwanted = line.role == "segment" and self._start > 0 and line.end <= self._start
        return line.referring_to(_alias(line.role, "" if unwanted else self._route.resolve(base, line.reference)))

    def _fetch(self, role: str, address: str, alias: str, options: Mapping[str, str]) -> Cursor:
        position = int(options.get("offset", 0))
        content = self._route.follow(address, position)
        if role == "playlist":
            return Cursor(self.playlist(content))
        if alias.startswith("crypto"):
            with closing(content):
                data = content.span(position, int(options.get("end_offset", MAX_HELD_BYTES)) - position)
            content = MemoryContent(self._decrypted(data, options["key"], options["iv"]), content.name)
            position = 0
        if role == "segment":
            self._skipped_in_a_row = 0
        return Cursor(content, position)

    def _decrypted(self, data: bytes, key: str, iv: str) -> bytes:
        from Cryptodome.Cipher import AES
        from Cryptodome.Util.Padding import unpad

        try:
            return unpad(AES.new(bytes.fromhex(key), AES.MODE_CBC, bytes.fromhex(iv)).decrypt(data), AES_BLOCK)
        except ValueError:
            raise Unavailable(f"{self._route.name} has a segment that its key does not decrypt") from None

    def _skip(self, error: AsciicamError) -> None:
        """A playlist goes on without one of its segments, but not without its route."""
        self._skipped_in_a_row += 1
        if isinstance(error, Unavailable) and self._skipped_in_a_row <= MAX_SKIPPED_IN_A_ROW:
            self._container.skipped.append(error)
        else:
            self._container.fail(error)


def _alias(role: manifest.Role, address: str) -> str:
    """One without an address reads as empty."""
    return f"{ALIAS}{role}/{quote(address, safe='', errors='surrogateescape')}"
