"""HLS. FFmpeg keeps the time and joins the segments, but every byte comes through the playlist's route.

Each address in a playlist is replaced by an alias before FFmpeg sees it. So FFmpeg resolves nothing itself, and
when it asks for an alias, we know what kind of thing it wants.
"""

import time
from collections.abc import Mapping
from contextlib import closing, suppress
from hashlib import sha256
from urllib.parse import quote, unquote

import av

from asciicam.errors import AsciicamError
from asciicam.sources import probe
from asciicam.sources.io.content import MAX_HELD_BYTES, Content, Cursor, MemoryContent, Route, Stalled, Unavailable
from asciicam.sources.streaming import manifest
from asciicam.sources.streaming.headers import Headers
from asciicam.sources.video.container import QUICK_START, Container, Opener, PyAvFile

ALIAS = "http://playlist.invalid/"  # never looked up
MAX_ALIAS = 2000  # characters; FFmpeg cuts a line off at 4096
OPTIONS = QUICK_START | {"http_persistent": "0", "http_multiple": "0", "extension_picky": "0"}
SILENCE_SECONDS = 30  # a live playlist is silent for as long as a segment lasts
MAX_SKIPPED_IN_A_ROW = 10
AES_BLOCK = 16
PICTURE = "picture"  # the track of the variant
SOUND = "sound"  # that of a rendition beside it


class HlsOpener(Opener):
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
        playlist = fetcher.playlist(content, PICTURE)
        alias = fetcher.alias("playlist", PICTURE, content.address)
        file = PyAvFile(Cursor(playlist), False, container.fail, name=alias)
        container.open(file, OPTIONS, format="hls", timeout=2 * SILENCE_SECONDS, io_open=fetcher.open)
        container.begins_at = min(fetcher.first_starts, default=0.0)
        return container

    def close(self) -> None:
        self._route.close()

    def explain(self, error: av.FFmpegError) -> AsciicamError:
        if isinstance(error, av.error.ExitError):
            return _silent(self.name)
        return AsciicamError(f"{self.name} is a playlist with no segment that can be played; {self.advice}")


class _Fetcher:
    """Answers the requests of one container."""

    def __init__(self, route: Route, container: Container, start: float) -> None:
        self.first_starts: list[float] = []  # of the first segment that is wanted from each playlist
        self._route = route
        self._container = container
        self._start = start
        self._headers = Headers(route.name)
        self._long_addresses: dict[str, str] = {}  # by digest
        self._segments = 0  # that have been asked for
        self._idle_since: float | None = None  # when FFmpeg began to look for the next of them
        self._stalled_at: int | None = None  # the last of them that stalled
        self._skipped_in_a_row = 0

    def alias(self, role: manifest.Role, track: str, address: str) -> str:
        """One without an address reads as empty."""
        quoted = quote(address, safe="", errors="surrogateescape")
        if len(quoted) > MAX_ALIAS:
            quoted = sha256(quoted.encode()).hexdigest()
            self._long_addresses[quoted] = address
        return f"{ALIAS}{role}/{track}/{quoted}"

    def open(self, alias: str, _flags: int, options: Mapping[str, str]) -> PyAvFile:
        """In the form of PyAV's `io_open`."""
        role, _, rest = alias.partition(ALIAS)[2].partition("/")
        track, _, quoted = rest.partition("/")
        address = self._long_addresses.get(quoted) or unquote(quoted, errors="surrogateescape")
        fail = self._skip if role == "segment" else self._container.fail
        if role == "segment":
            self._segments += 1
            self._idle_since = None
        elif role == "playlist":
            self._check_not_frozen()
        cursor = Cursor(MemoryContent(b"", ""))
        try:
            if address and not self._container.failure:
                cursor = self._fetch(role, track, address, alias.startswith("crypto"), options)
        except AsciicamError as error:
            fail(error)
        return PyAvFile(cursor, False, fail)

    def playlist(self, content: Content, track: str) -> Content:
        """With a single variant, or FFmpeg would download from them all, and with aliases for its addresses."""
        with closing(content):
            lines = manifest.split(probe.whole_text(content).decode("utf-8-sig", "surrogateescape"), content.name)
        if manifest.has_drm(lines):
            raise AsciicamError(f"{self._route.name} is protected by DRM, which is not supported")
        if variants := manifest.variants(lines):
            lines = self._first_available(variants, content.address).alone
        parsed = list(manifest.parse(lines))
        discontinuous = manifest.DISCONTINUITY in lines or manifest.changes_header(parsed)
        self._container.discontinuous |= discontinuous
        if track == PICTURE and not self._segments:
            header_may_change = discontinuous or manifest.END not in lines
            self._headers.may_remux = header_may_change and manifest.has_whole_segments(lines)
        wanted = [line.start for line in parsed if line.role == "segment" and line.end > self._start]
        if self._start:
            self.first_starts += wanted[:1]
        text = "".join(self._aliased(line, track, content.address) + "\n" for line in parsed)
        return MemoryContent(text.encode(errors="replace"), content.name)

    def _check_not_frozen(self) -> None:
        """FFmpeg would take its own timeout for the end of the stream."""
        self._idle_since = self._idle_since or time.monotonic()
        if self._segments and time.monotonic() - self._idle_since > SILENCE_SECONDS:
            self._container.fail(_silent(self._route.name))

    def _first_available(self, variants: list[manifest.Variant], base: str) -> manifest.Variant:
        for variant in variants[:-1]:
            with suppress(Unavailable), closing(self._route.follow(self._route.resolve(base, variant.address))):
                return variant
        return variants[-1]

    def _aliased(self, line: manifest.Entry, track: str, base: str) -> str:
        if line.role is None:
            return line.text
        if line.role == "segment" and self._start > 0 and line.end <= self._start:
            address = ""
        elif _is_inline(line.reference):
            address = line.reference
        else:
            address = self._route.resolve(base, line.reference)
        track = SOUND if line.text.startswith(manifest.RENDITION) else track
        return line.referring_to(self.alias(line.role, track, address))

    def _fetch(self, role: str, track: str, address: str, encrypted: bool, options: Mapping[str, str]) -> Cursor:
        position = int(options.get("offset", 0))
        content = self._inline(address) if _is_inline(address) else self._route.follow(address, position)
        if role == "playlist":
            return Cursor(self.playlist(content, track))
        remuxed = role == "segment" and track in self._headers.remuxed_tracks
        if encrypted or remuxed or role == "header":
            with closing(content):
                data = content.span(position, int(options.get("end_offset", MAX_HELD_BYTES)) - position)
            if encrypted:
                data = self._decrypted(data, options["key"], options["iv"])
            if remuxed:
                data = self._headers.remuxed(track, data)
            if role == "header":
                data = self._headers.take(track, data)
            content = MemoryContent(data, content.name)
            position = 0
        if role == "segment":
            self._skipped_in_a_row = 0
        return Cursor(content, position)

    def _inline(self, uri: str) -> Content:
        from urllib.request import DataHandler, Request

        try:
            return MemoryContent(DataHandler().data_open(Request(uri)).read(), self._route.name)
        except ValueError:
            raise Unavailable(f"{self._route.name} has a malformed data: URI") from None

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
        passing = isinstance(error, Unavailable)
        if isinstance(error, Stalled):
            passing = self._stalled_at is None or self._segments > self._stalled_at + 1
            self._stalled_at = self._segments
        if passing and self._skipped_in_a_row <= MAX_SKIPPED_IN_A_ROW:
            self._container.skipped.append(error)
        else:
            self._container.fail(error)


def _silent(name: str) -> AsciicamError:
    return AsciicamError(f"{name} stalled, sending nothing for {SILENCE_SECONDS} s; check the stream")


def _is_inline(address: str) -> bool:
    return address.lower().startswith("data:")
