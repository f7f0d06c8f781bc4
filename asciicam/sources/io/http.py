"""HTTP, for pictures, videos and playlists alike. FFmpeg's own client would not verify a segment's certificate."""

import re
import ssl
from collections.abc import Callable, Mapping
from functools import cache, partial
from http import HTTPStatus
from typing import Any
from urllib.parse import unquote, unquote_to_bytes, urljoin, urlsplit

import requests
import urllib3
from requests.adapters import HTTPAdapter
from requests.auth import AuthBase, HTTPBasicAuth, HTTPDigestAuth
from requests.utils import get_environ_proxies

from asciicam.errors import AsciicamError, printable, shown_url
from asciicam.sources.io import retries, urls
from asciicam.sources.io.content import CHUNK_BYTES, Content, Route, Unavailable

MAX_REDIRECTS = 10
SKIP_BYTES = 1 << 20  # reading this much is quicker than asking anew
CONTENT_RANGE = re.compile(r"bytes[ =](?P<first>\d+)-\d+/(?:(?P<total>\d+)|\*)")
NETWORK_ERRORS = (OSError, ValueError, urllib3.exceptions.HTTPError)


class Refused(Unavailable):
    """The server has answered with an error, as some do to anything but a browser."""

    def __init__(self, name: str, response: requests.Response) -> None:
        self.status = response.status_code
        self.temporary = self.status in retries.TEMPORARY_STATUSES
        self.retry_after = retries.seconds_asked(response.headers.get("Retry-After", ""))
        answer = printable(f"{self.status} {response.reason}")
        advice = "try again later" if self.temporary else "check the address"
        super().__init__(f"cannot read {name}: the server said {answer}; {advice}")


class WebRoute(Route):
    remote = True

    def __init__(self, url: str) -> None:
        self.name = shown_url(url)
        self.has_served = False  # whether any request has succeeded
        self._url = url
        self._auth: AuthBase | None = None  # once the server has asked for it
        self._session = requests.Session()
        self._session.trust_env = False  # or it would send the passwords in ~/.netrc
        self._session.headers.update({"User-Agent": "asciicam", "Accept-Encoding": "identity"})
        self._session.mount("https://", _SystemTrust())

    def open(self) -> Content:
        return Download(self, self._url, 0)

    def resolve(self, base: str, reference: str) -> str:
        try:
            return urljoin(base, reference)
        except ValueError:
            raise AsciicamError(f"{self.name} leads to a malformed URL") from None

    def follow(self, address: str, position: int = 0) -> Content:
        return Download(self, address, position)

    def close(self) -> None:
        self._session.close()

    def get(self, url: str, position: int, timeout: float) -> requests.Response:
        """Redirects are followed here, so that each gets its own proxy and only the named host gets the password."""
        for _ in range(MAX_REDIRECTS):
            if not url.lower().startswith(("http://", "https://")):
                raise AsciicamError(f"{self.name} leads to something that is not on the web, which it may not open")
            own_host = not self._session.should_strip_auth(self._url, url)
            response = self._send(url, position, own_host, timeout)
            if response.status_code == HTTPStatus.UNAUTHORIZED and own_host and self._answer_challenge(response):
                response.close()
            elif target := self._session.get_redirect_target(response):
                url = self.resolve(response.url, target)
            else:
                self.has_served |= response.ok
                return response
        raise AsciicamError(f"cannot read {self.name}: it redirects without end; check the address")

    def _send(self, url: str, position: int, own_host: bool, timeout: float) -> requests.Response:
        url = urls.without_login(url)
        return self._session.get(
            url,
            headers=self._headers(url, position),
            auth=self._auth if own_host else None,
            proxies=get_environ_proxies(url),
            timeout=timeout,
            allow_redirects=False,
            stream=True,
        )

    def _headers(self, url: str, position: int) -> Mapping[str, str]:
        return {"Range": f"bytes={position}-"}

    def _answer_challenge(self, response: requests.Response) -> bool:
        """False if there is no password, or it has been tried."""
        parts = urlsplit(self._url)
        if self._auth or parts.username is None:
            return False
        password = parts.password or ""
        if "digest" in response.headers.get("WWW-Authenticate", "").lower():
            self._auth = HTTPDigestAuth(unquote(parts.username), unquote(password))
        else:
            self._auth = HTTPBasicAuth(unquote_to_bytes(parts.username), unquote_to_bytes(password))
        return True


class Download(Content):
    """One resource, through as many requests as its seeks, short replies and passing failures take."""

    def __init__(self, route: WebRoute, url: str, position: int, name: str = "") -> None:
        self.name = name or shown_url(url)
        self._route = route
        self._url = url
        self._response: requests.Response | None = None
        self._arrived = 0  # the position of the response's next byte
        self._ranged = False  # whether the server can begin anywhere
        self._version: str | None = None  # its ETag
        self._timeout: float = urls.STALL_SECONDS
        try:
            self._retried(partial(self._request, position), resumable=True)
        except NETWORK_ERRORS as error:
            raise urls.explain(error, self.name) from None

    def read_at(self, position: int, count: int) -> bytes:
        if self.size is not None and position >= self.size:
            return b""
        # What has neither ranges nor a size may be live, and would not be the same a second time.
        resumable = self._ranged or self.size is not None or position == 0
        try:
            return self._retried(partial(self._read, position, count), resumable)
        except NETWORK_ERRORS as error:
            raise self._broken(error) from None

    def close(self) -> None:
        if self._response is not None:
            self._response.close()
            self._response = None

    def _retried[Result](self, step: Callable[[], Result], resumable: bool) -> Result:
        left = retries.Retries(retries.DELAYS if self._route.has_served else retries.FIRST_DELAYS)
        while True:
            self._timeout = left.timeout
            try:
                return step()
            except Refused as refusal:
                if not (refusal.temporary and left.wait(asked=refusal.retry_after)):
                    raise
            except NETWORK_ERRORS as error:
                self.close()
                cause = urls.root_cause(error)
                if not (resumable and self._may_pass(cause) and left.wait(stalled=isinstance(cause, TimeoutError))):
                    raise

    def _may_pass(self, cause: BaseException) -> bool:
        """An address that has never worked is more likely wrong than busy."""
        if isinstance(cause, ssl.SSLCertVerificationError):
            return False
        return self._route.has_served or isinstance(cause, ConnectionResetError)

    def _read(self, position: int, count: int) -> bytes:
        ahead = position - self._arrived
        if self._response is None or ahead < 0 or (self._ranged and ahead > SKIP_BYTES):
            self._request(position)
        elif (data := self._receive(position, count)) or not self._ranged:
            return data
        else:
            self._request(position)  # the reply held only a part of what was asked for
        data = self._receive(position, count)
        if not data and self.size is not None:
            raise ConnectionError
        return data

    def _receive(self, position: int, count: int) -> bytes:
        """What the response holds at `position`. One without ranges has to be read up to there."""
        while self._response is not None:
            skip = position - self._arrived
            data: bytes = self._response.raw.read1(min(skip, CHUNK_BYTES) or count, decode_content=True)
            self._arrived += len(data)
            if not (skip and data):
                return data
        return b""

    def _request(self, position: int) -> None:
        """Always of the first URL: the one that it led to may have expired during a pause."""
        self.close()
        response = self._route.get(self._url, position, self._timeout)
        if not response.ok:
            response.close()
            if response.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
                return
            raise Refused(self.name, response)
        self._response = response
        first, size, ranged = _extent(response)
        version = response.headers.get("ETag")
        # Mirrors give one file different tags.
        if self.size is not None and (size != self.size or (response.url == self.address and version != self._version)):
            self.close()
            raise AsciicamError(f"{self.name} changed on the server while it was being read; start again")
        if first > position:
            self.close()
            raise AsciicamError(f"cannot read {self.name}: the server sent the wrong part of it")
        self.address = response.url
        self.size = size
        self._arrived = first
        self._ranged = ranged
        self._version = version

    def _broken(self, error: Exception) -> AsciicamError:
        if isinstance(urls.root_cause(error), TimeoutError):
            return urls.stalled(self.name)
        return Unavailable(f"cannot read {self.name}: the connection was closed early; try again")


def _extent(response: requests.Response) -> tuple[int, int | None, bool]:
    """Where the response begins, the size of the whole resource, and whether the server has ranges."""
    headers = response.headers
    is_compressed = headers.get("Content-Encoding", "identity") != "identity"
    is_camera = "x-mixed-replace" in headers.get("Content-Type", "")
    # A compressed reply's lengths are not those of its content, and those of cameras are made up.
    if is_compressed or is_camera:
        return 0, None, False
    part = CONTENT_RANGE.match(headers.get("Content-Range", ""))
    if part and response.status_code == HTTPStatus.PARTIAL_CONTENT:
        return int(part["first"]), int(part["total"]) if part["total"] else None, True
    size = response.raw.length_remaining
    return 0, size, size is not None and headers.get("Accept-Ranges") == "bytes"


class _SystemTrust(HTTPAdapter):
    """Verifies certificates by the system's store, in place of the list that comes with Requests."""

    def __init__(self) -> None:
        super().__init__()
        self._context = cache(urls.tls_context)  # loading certificates takes time that plain HTTP need not spend

    def build_connection_pool_key_attributes(self, *request: Any, **options: Any) -> Any:
        host, pool = super().build_connection_pool_key_attributes(*request, **options)
        return host, {**pool, "ssl_context": self._context()}

    def cert_verify(self, *connection: Any, **options: Any) -> None:
        """This is where Requests would add its own list."""
