"""What HTTP and RTSP share: checking a URL, trusting a certificate, and naming a failure."""

import os
import ssl
from urllib.parse import urlsplit

import truststore

from asciicam.errors import AsciicamError, shown_url
from asciicam.sources.io.content import Stalled

STALL_SECONDS = 10
WEB_SCHEMES = ("http", "https")
RTSP_SCHEMES = ("rtsp", "rtsps")


class HungUp(AsciicamError):
    """The server has closed the connection without a reply."""


def checked(url: str, schemes: tuple[str, ...]) -> str:
    """The URL with its scheme in lower case."""
    scheme, _, rest = url.partition("://")
    if scheme.lower() not in schemes:
        raise AsciicamError(f"cannot open {shown_url(url)}: only {', '.join(schemes)} URLs are supported")
    try:
        urlsplit(url).port  # noqa: B018 - parsing is the check
    except ValueError:
        raise AsciicamError(f"cannot open {shown_url(url)}: the URL is malformed; percent-encode a password") from None
    return f"{scheme.lower()}://{rest}"


def without_login(url: str) -> str:
    parts = urlsplit(url)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()


def tls_context() -> ssl.SSLContext:
    """Trusts what the system trusts. OpenSSL's own list is empty in python.org's build for macOS."""
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if authorities := os.environ.get("SSL_CERT_FILE"):
        try:
            context.load_verify_locations(authorities)
        except OSError as error:
            raise AsciicamError(f"cannot read the certificates in SSL_CERT_FILE: {error.strerror}") from None
    return context


def root_cause(error: BaseException) -> BaseException:
    """HTTP libraries wrap the socket's error several times over, in messages that hold the whole URL."""
    while cause := error.__cause__ or (None if error.__suppress_context__ else error.__context__):
        if isinstance(error, ssl.SSLCertVerificationError | TimeoutError) or getattr(error, "strerror", None):
            break
        error = cause
    return error


def stalled(name: str) -> AsciicamError:
    return Stalled(f"{name} stalled, sending nothing for {STALL_SECONDS} s or more; check the stream")


def explain(error: BaseException, name: str) -> AsciicamError:
    """A failure to connect, or to go on reading."""
    cause = root_cause(error)
    if isinstance(cause, TimeoutError):
        return stalled(name)
    if isinstance(cause, ssl.SSLCertVerificationError):
        reason = getattr(cause, "verify_message", "it cannot be verified")
        return AsciicamError(f"{name} has an untrusted TLS certificate ({reason}); name its authority in SSL_CERT_FILE")
    reason = getattr(cause, "strerror", None) or "it sent no valid reply"
    failure = HungUp if isinstance(cause, ConnectionResetError) else AsciicamError
    return failure(f"cannot read {name}: {reason}; check the address")
