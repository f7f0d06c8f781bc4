"""RTSP, the one route that FFmpeg takes by itself."""

import socket
import ssl
from urllib.parse import urlsplit

import av

from asciicam.errors import AsciicamError, shown_url
from asciicam.sources.io import urls
from asciicam.sources.video.container import QUICK_START, Container, Opener

PROTOCOLS = {"rtsp": "rtsp,rtp,udp,tcp", "rtsps": "rtsps,rtp,srtp,udp,tcp,tls"}
RTSPS_PORT = 322


class RtspOpener(Opener):
    may_be_live = True
    repeatable = True
    advice = "check the stream"

    def __init__(self, url: str) -> None:
        self.name = shown_url(url)
        self._url = url
        self._parts = urlsplit(url)

    def open(self, start: float = 0.0) -> Container:
        scheme = self._parts.scheme
        options = QUICK_START | {"protocol_whitelist": PROTOCOLS[scheme], "rtsp_flags": "prefer_tcp", "tls_verify": "1"}
        if scheme == "rtsps":
            self._check_certificate()
            if authorities := ssl.get_default_verify_paths().cafile:
                options["ca_file"] = authorities
        container = Container(self.explain)
        container.open(self._url, options, timeout=urls.STALL_SECONDS)
        return container

    def explain(self, error: av.FFmpegError) -> AsciicamError:
        if isinstance(error, av.error.ExitError):
            return urls.stalled(self.name)
        if isinstance(error, av.error.InvalidDataError):
            return super().explain(error)
        return urls.explain(error, self.name)

    def _check_certificate(self) -> None:
        """FFmpeg verifies it too, but would call a bad one an input/output error."""
        host = self._parts.hostname
        try:
            with socket.create_connection((host, self._parts.port or RTSPS_PORT), urls.STALL_SECONDS) as connection:
                urls.tls_context().wrap_socket(connection, server_hostname=host).close()
        except (OSError, ValueError) as error:
            raise urls.explain(error, self.name) from None
