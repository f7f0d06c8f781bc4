"""Opening files, pipes and URLs with FFmpeg, which is told exactly what each may reach."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any, BinaryIO, Literal
from urllib.parse import urlsplit

import av
from av.container import InputContainer

from asciicam.errors import AsciicamError, printable
from asciicam.options import MAX_PIXELS

STALL_SECONDS = 10
RTSP = {"rtsp": "rtsp,rtp,udp,tcp", "rtsps": "rtsps,rtp,srtp,udp,tcp,tls"}
SCHEMES = ("http", "https", *RTSP)
# PyAV 18 refuses a file whose tags are not UTF-8 unless told otherwise. Later versions have no such option.
LENIENT_TAGS: dict[str, Any] = {"metadata_errors": "replace"} if av.__version__.startswith("18.") else {}
PLAYLIST = b"#EXTM3U"
QUICK_START = {"analyzeduration": "500000"}  # microseconds; what is read to find the format is lag for good


@dataclass
class Origin:
    name: str  # safe to show
    kind: Literal["file", "pipe", "url"]
    open: Callable[[], InputContainer]
    failure: Callable[[], Exception | None] = lambda: None  # of the network, which FFmpeg took for the end
    close: Callable[[], None] = lambda: None


def file(opened: BinaryIO, path: Path, name: str) -> Origin:
    def open_anew() -> InputContainer:
        opened.seek(0)
        if opened.read(len(PLAYLIST)) == PLAYLIST:
            return _open(f"file:{path.absolute()}", "file,crypto", kind="hls")
        opened.seek(0)
        # FFmpeg reads meaning into names, so it is given none.
        return _open(SimpleNamespace(name="", read=opened.read, seek=seek, tell=opened.tell), "none")

    def seek(offset: int, whence: int) -> int:
        try:
            return opened.seek(offset, whence)
        except OSError:
            return -1  # a damaged index points anywhere

    return Origin(name, "file", open_anew, close=opened.close)


def pipe(source: str | int, name: str) -> Origin:
    def open_once() -> InputContainer:
        descriptor = source if isinstance(source, int) else os.open(source, os.O_RDONLY)
        return _open(SimpleNamespace(name="", read=partial(os.read, descriptor)), "none", QUICK_START)

    return Origin(name, "pipe", open_once)


def url(address: str) -> Origin:
    scheme, _, rest = address.partition("://")
    scheme = scheme.lower()
    # The user's name, password and tokens stay out of every message. A password may hold any character.
    name = printable(f"{scheme}://{rest.rpartition('@')[2].partition('?')[0]}")
    if scheme not in SCHEMES:
        raise AsciicamError(f"cannot open {name}: only {', '.join(SCHEMES)} URLs are supported")
    try:
        urlsplit(address).port  # noqa: B018 - parsing is the check
    except ValueError:
        raise AsciicamError(f"cannot open {name}: the URL is malformed; percent-encode a password") from None
    return _rtsp(f"{scheme}://{rest}", name) if scheme in RTSP else _web(f"{scheme}://{rest}", name)


def _rtsp(address: str, name: str) -> Origin:
    import ssl

    options = QUICK_START | {"tls_verify": "1", "rtsp_flags": "prefer_tcp"}
    if authorities := ssl.get_default_verify_paths().cafile:
        options["ca_file"] = authorities
    protocols = RTSP[address.partition(":")[0]]
    return Origin(name, "url", partial(_open, address, protocols, options, timeout=STALL_SECONDS))


def _web(address: str, name: str) -> Origin:
    from asciicam.sources.web import Web

    web = Web(address, STALL_SECONDS)

    def open_anew() -> InputContainer:
        if (download := web.open(address)).refusal:
            raise OSError(f"the server said {download.refusal.code} {download.refusal.reason}")
        if not download.head.startswith(PLAYLIST):
            return _open(download, "none", QUICK_START)
        download.name = download.address  # what its segments are relative to
        options = QUICK_START | {"http_persistent": "0", "http_multiple": "0"}
        # A live playlist is silent for as long as a segment lasts.
        return _open(download, "none", options, "hls", timeout=3 * STALL_SECONDS, io_open=web.open)

    return Origin(name, "url", open_anew, lambda: web.failure)


def explain(error: Exception, origin: Origin) -> AsciicamError:
    """FFmpeg's own message would hold the whole URL."""
    error = origin.failure() or error
    if isinstance(error, av.error.ExitError | TimeoutError):
        return AsciicamError(f"{origin.name} stalled, sending nothing for {STALL_SECONDS} s or more; check the stream")
    if distrust := getattr(error, "verify_message", None):
        return AsciicamError(f"{origin.name} has an untrusted TLS certificate ({distrust})")
    if origin.kind == "url" and not isinstance(error, av.error.InvalidDataError):
        return AsciicamError(
            f"cannot read {origin.name}: {getattr(error, 'strerror', None) or error}; check the address"
        )
    advice = "an MP4 may need seeking, so name the file instead" if origin.kind == "pipe" else "try another file"
    return AsciicamError(f"{origin.name} is not a video or a picture, or is too damaged to open; {advice}")


def _open(
    target: object, protocols: str, options: dict[str, str] | None = None, kind: str | None = None, **more: Any
) -> InputContainer:
    options = {"protocol_whitelist": protocols, "max_pixels": str(MAX_PIXELS), **(options or {})}
    container: InputContainer = av.open(target, "r", kind, options, **more, **LENIENT_TAGS)
    return container
