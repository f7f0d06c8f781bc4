"""A video that only yt-dlp's own downloader can fetch. It plays as from a pipe, and none of it is written to disk."""

import io
import os
from contextlib import closing
from typing import Any, BinaryIO

from yt_dlp.downloader import DashSegmentsFD, F4mFD, HlsFD, HttpFD, IsmFD
from yt_dlp.utils import DownloadError

from asciicam.errors import AsciicamError, Notify
from asciicam.sources.io.content import Content
from asciicam.sources.io.local import PipeRoute
from asciicam.sources.streaming.extraction import Rendition, Site, reason_of
from asciicam.threads import in_background

# These make every request through our client. Others start a program, or write files.
DOWNLOADERS = {
    "http": HttpFD,
    "https": HttpFD,
    "m3u8": HlsFD,
    "m3u8_native": HlsFD,
    "http_dash_segments": DashSegmentsFD,
    "ism": IsmFD,
    "f4m": F4mFD,
}
NO_FILE = "-"


class DownloaderRoute(PipeRoute):
    def __init__(self, site: Site, rendition: Rendition, notify: Notify) -> None:
        reading, writing = os.pipe()
        super().__init__(io.FileIO(reading), site.name)

        def download() -> None:
            with open(writing, "wb") as pipe, closing(site.client()) as client:
                _download(client, rendition, pipe, notify)

        self._outcome = in_background(download, "yt-dlp")

    def open(self) -> Content:
        return _Checked(super().open(), self)

    def check(self) -> None:
        """Once the pipe has ended."""
        if error := self._outcome.exception():
            raise AsciicamError(f"yt-dlp cannot download {self.name} ({reason_of(error)})")


class _Checked(Content):
    def __init__(self, pipe: Content, route: DownloaderRoute) -> None:
        self.name = pipe.name
        self._pipe = pipe
        self._route = route

    def read_at(self, position: int, count: int) -> bytes:
        if not (data := self._pipe.read_at(position, count)):
            self._route.check()
        return data

    def close(self) -> None:
        self._pipe.close()


def _download(client: Any, rendition: Rendition, target: BinaryIO, notify: Notify) -> None:
    stock: Any = DOWNLOADERS[rendition["protocol"]]

    class Downloader(stock):  # type: ignore[misc]
        begun = False

        def sanitize_open(self, name: str, mode: str) -> tuple[BinaryIO, str]:
            if self.begun and mode == "wb":
                raise DownloadError("the connection was closed early")  # and it would start over
            self.begun = True
            return target, name

        def report_skip_fragment(self, index: int, error: object = None) -> None:
            notify(f"skipped a segment: yt-dlp cannot download number {index}")

        def _download_fragment(
            self, context: dict[str, Any], url: str, whole: Rendition, headers: Any = None, data: Any = None
        ) -> bool:
            """Into memory, in place of a file."""
            self.fragment = b""
            received = io.BytesIO()
            fragment = {**whole, "protocol": "http", "url": url, "request_data": data}
            _download(client, fragment | ({"http_headers": headers} if headers else {}), received, notify)
            self.fragment = received.getvalue()
            context["fragment_filename_sanitized"] = NO_FILE
            context["complete_frags_downloaded_bytes"] += len(self.fragment)
            return True

        def _read_fragment(self, context: dict[str, Any]) -> bytes:
            return self.fragment

    Downloader(client, client.params).download(NO_FILE, dict(rendition))
