"""HTTP for FFmpeg. Its own client would not verify the certificates of a playlist's segments."""

import os
import ssl
from collections.abc import Callable, Mapping
from http.client import HTTPException, HTTPResponse
from urllib import request
from urllib.error import HTTPError, URLError
from urllib.parse import quote, unquote, urlsplit

SKIP_BYTES = 1 << 20  # reading this much is quicker than asking anew


class Web:
    """Fetches what one URL leads to. An error cannot be raised through FFmpeg, so it is kept instead."""

    def __init__(self, address: str, timeout: float) -> None:
        self.failure: Exception | None = None
        self._timeout, parts = timeout, urlsplit(address)
        passwords = request.HTTPPasswordMgrWithDefaultRealm()
        if parts.username:
            host = parts.netloc.rpartition("@")[2]
            passwords.add_password(None, host, unquote(parts.username), unquote(parts.password or ""))
        # Only these handlers, so that neither a playlist nor a redirect can name a local file.
        self._opener = request.OpenerDirector()
        for handler in (
            request.ProxyHandler(),
            request.UnknownHandler(),
            request.HTTPHandler(),
            request.HTTPSHandler(context=ssl.create_default_context()),
            request.HTTPDefaultErrorHandler(),
            request.HTTPRedirectHandler(),
            request.HTTPDigestAuthHandler(passwords),
            request.HTTPBasicAuthHandler(passwords),
            request.HTTPCookieProcessor(),
            request.HTTPErrorProcessor(),
        ):
            self._opener.add_handler(handler)

    def get(self, address: str, position: int) -> HTTPResponse:
        if address.startswith("crypto"):
            raise OSError("encrypted HLS is not supported")
        parts = urlsplit(address)
        plain = quote(parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl(), "%/:=&?~#+!$,;'@()*[]")
        headers = {"Range": f"bytes={position}-", "User-Agent": "asciicam"}
        response: HTTPResponse = self._opener.open(request.Request(plain, headers=headers), timeout=self._timeout)
        return response

    def open(self, address: str, _flags: int = 0, options: Mapping[str, str] | None = None) -> "Download":
        """In the form of PyAV's `io_open`."""
        return Download(self, address, int((options or {}).get("offset", 0)))


class Download:
    """One resource as a file. After an error it reads as empty."""

    name = ""

    def __init__(self, web: Web, address: str, position: int) -> None:
        self._web, self.address = web, address
        self._position, self._arrived = position, 0  # where FFmpeg is, and where the response is
        self._response: HTTPResponse | None = None
        self._size: int | None = None
        self.refusal: HTTPError | None = None
        self.head = self._guarded(self._connect)

    def read(self, count: int) -> bytes:
        if self._size is not None and self._position >= self._size:
            return b""
        data = self._guarded(lambda: self._read(count))
        self._position += len(data)
        return data

    def seekable(self) -> bool:
        return self._size is not None

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = max(0, offset + (0, self._position, self._size or 0)[whence])
        return self._position

    def tell(self) -> int:
        return self._position

    def close(self) -> None:
        if self._response:
            self._response.close()

    def _connect(self) -> bytes:
        self.close()
        self._response = response = self._web.get(self.address, self._position)
        self.address = response.url
        # A server that knows nothing of ranges sends everything, and the start has to be skipped.
        self._arrived = self._position if response.status == 206 else 0
        self._size = self._size or (None if response.length is None else self._arrived + response.length)
        return response.peek(16)

    def _read(self, count: int) -> bytes:
        ahead = self._position - self._arrived
        if ahead < 0 or (ahead > SKIP_BYTES and self._response and self._response.status == 206):
            self._connect()
        while self._response:
            skip = self._position - self._arrived
            data = self._response.read1(min(skip, SKIP_BYTES) or count)
            self._arrived += len(data)
            if not data and self._size and self._arrived < self._size:
                raise OSError("the connection was closed early")
            if not (skip and data):
                return data
        return b""

    def _guarded(self, action: Callable[[], bytes]) -> bytes:
        try:
            return b"" if self._web.failure or self.refusal else action()
        except HTTPError as refusal:
            self.refusal = refusal  # a playlist goes on without one of its segments
        except (OSError, HTTPException, ValueError) as error:
            cause = error.reason if isinstance(error, URLError) else error
            self._web.failure = cause if isinstance(cause, OSError) else OSError("it sent something invalid")
        return b""
