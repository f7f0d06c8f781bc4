"""Opening files, pipes and URLs with FFmpeg, which is told exactly what each may reach."""

import os
import ssl
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import BinaryIO, Literal
from urllib.parse import urlsplit

import av
from av.container import InputContainer

from asciicam.errors import AsciicamError, printable
from asciicam.options import MAX_PIXELS

STALL_SECONDS = 10
WEB = "http,https,tcp,tls,crypto,httpproxy"
PROTOCOLS = {"http": WEB, "https": WEB, "rtsp": "rtsp,rtp,udp,tcp", "rtsps": "rtsps,rtp,srtp,udp,tcp,tls"}


@dataclass(frozen=True)
class Origin:
    name: str  # safe to show
    kind: Literal["file", "pipe", "url"]
    open: Callable[[], InputContainer]


def file(opened: BinaryIO, path: Path, name: str) -> Origin:
    def open_anew() -> InputContainer:
        opened.seek(0)
        if opened.read(7) == b"#EXTM3U":
            return _open(f"file:{path.absolute()}", "file,crypto", format="hls")
        opened.seek(0)
        # FFmpeg reads meaning into names, so it is given none.
        return _open(SimpleNamespace(name="", read=opened.read, seek=seek, tell=opened.tell), "none")

    def seek(offset: int, whence: int) -> int:
        try:
            return opened.seek(offset, whence)
        except OSError:
            return -1  # a damaged index points anywhere

    return Origin(name, "file", open_anew)


def pipe(source: str | int, name: str) -> Origin:
    def open_once() -> InputContainer:
        descriptor = source if isinstance(source, int) else os.open(source, os.O_RDONLY)
        return _open(SimpleNamespace(name="", read=partial(os.read, descriptor)), "none", analyzeduration="500000")

    return Origin(name, "pipe", open_once)


def url(address: str) -> Origin:
    scheme, _, rest = address.partition("://")
    scheme = scheme.lower()
    # The user's name, password and tokens stay out of every message. A password may hold any character.
    name = printable(f"{scheme}://{rest.rpartition('@')[2].partition('?')[0]}")
    if scheme not in PROTOCOLS:
        raise AsciicamError(f"cannot open {name}: only {', '.join(PROTOCOLS)} URLs are supported")
    try:
        urlsplit(address).port  # noqa: B018 - parsing is the check
    except ValueError:
        raise AsciicamError(f"cannot open {name}: the URL is malformed; percent-encode a password") from None
    options = {"tls_verify": "1", "rtsp_flags": "prefer_tcp", "analyzeduration": "500000"}
    if authorities := ssl.get_default_verify_paths().cafile:
        options["ca_file"] = authorities
    return Origin(name, "url", partial(_open, f"{scheme}://{rest}", PROTOCOLS[scheme], STALL_SECONDS, **options))


def explain(error: Exception, origin: Origin) -> AsciicamError:
    """FFmpeg's own message would hold the whole URL."""
    reason = getattr(error, "strerror", None) or type(error).__name__
    if isinstance(error, av.error.ExitError | TimeoutError):
        return AsciicamError(f"{origin.name} stalled: nothing came for {STALL_SECONDS} seconds; check the stream")
    if origin.kind == "url" and not isinstance(error, av.error.InvalidDataError):
        secure = origin.name.startswith(("https", "rtsps")) and not isinstance(error, av.error.HTTPError)
        advice = "check the address, and that its TLS certificate is trusted" if secure else "check the address"
        return AsciicamError(f"cannot read {origin.name}: {reason}; {advice}")
    advice = "an MP4 may need seeking, so name the file instead" if origin.kind == "pipe" else "try another file"
    return AsciicamError(f"{origin.name} is not a video or a picture, or is too damaged to open; {advice}")


def _open(
    target: object, protocols: str, timeout: int | None = None, format: str | None = None, **options: str
) -> InputContainer:
    options |= {"protocol_whitelist": protocols, "max_pixels": str(MAX_PIXELS)}
    return av.open(target, "r", format, options, metadata_errors="replace", timeout=timeout)
