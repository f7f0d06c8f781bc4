"""Finding the parts of an input that is several whole files, one after another.

These formats have one header and one index, so FFmpeg would lose or garble what follows the first.
"""

import itertools
import re
import struct
from collections.abc import Callable
from typing import NamedTuple

from asciicam.sources import layouts
from asciicam.sources.io.content import CHUNK_BYTES, Content

MEASURED_BYTES = 200_000_000  # a file of up to this size may be read through at once, to find its joins
# Shares of the file that are sampled for joins. They are uneven, or equal parts could all be hit alike.
SAMPLE_POINTS = (0, 0.07, 0.19, 0.26, 0.38, 0.5, 0.57, 0.69, 0.81, 0.88, 0.96)
HEADER_BYTES = 16  # enough to know any of them by
MIN_PART_BYTES = 256  # headers that are closer belong to one part: Ogg has one for each stream
OGG_PAGE = re.compile(rb"OggS\0[\0-\7].{8}(?P<serial>.{4})(?P<number>.{4})", re.DOTALL)
OGG_SAMPLE_BYTES = 1 << 16  # the longest page


class ContainerFormat(NamedTuple):
    header: re.Pattern[bytes]
    stated_end: Callable[[Content, int], int | None] = lambda _content, _start: None  # of the part at a position


def _signature(pattern: bytes) -> re.Pattern[bytes]:
    return re.compile(pattern, re.DOTALL)


OGG = ContainerFormat(_signature(rb"OggS\0\x02\0{8}"))
FORMATS = (
    OGG,
    ContainerFormat(_signature(rb"\x1a\x45\xdf\xa3.{1,8}\x42(\x86\x81\x01|\x82[\x84\x88])"), layouts.matroska_end),
    ContainerFormat(_signature(rb"\0\0\0[\x10-\x40]ftyp"), layouts.mp4_end),
    ContainerFormat(_signature(rb"RIFF....AVI LIST"), layouts.avi_end),
    ContainerFormat(_signature(rb"FLV\x01.\0\0\0\x09\0\0\0\0")),
    ContainerFormat(_signature(rb"\x30\x26\xb2\x75\x8e\x66\xcf\x11\xa6\xd9")),  # ASF, which is WMV
)


class Watched(Content):
    """Notes the headers among the bytes that are read."""

    def __init__(self, inner: Content, format: ContainerFormat) -> None:
        self.name = inner.name
        self.size = inner.size
        self._inner = inner
        self._header = format.header
        self._found = {0}
        self._tail = b""  # of the last read, as a header may lie across two
        self._position = 0  # after the last read

    @property
    def starts(self) -> list[int]:
        """Of the parts that have been seen."""
        pairs = itertools.pairwise(sorted(self._found))
        return [0, *(start for before, start in pairs if start - before >= MIN_PART_BYTES)]

    def read_at(self, position: int, count: int) -> bytes:
        data = self._inner.read_at(position, count)
        window = self._tail + data if position == self._position else data
        self._position = position + len(data)
        self._tail = window[-HEADER_BYTES:]
        for header in self._header.finditer(window):
            self._found.add(self._position - len(window) + header.start())
        return data

    def close(self) -> None:
        self._inner.close()


class Part(Content):
    def __init__(self, whole: Content, extent: range) -> None:
        self.name = whole.name
        self.size = len(extent)
        self._whole = whole
        self._extent = extent

    def read_at(self, position: int, count: int) -> bytes:
        wanted = self._extent[position : position + count]
        return self._whole.read_at(wanted.start, len(wanted)) if wanted else b""

    def close(self) -> None:
        self._whole.close()


def format_of(content: Content) -> ContainerFormat | None:
    head = content.span(0, HEADER_BYTES)
    return next((format for format in FORMATS if format.header.match(head)), None)


def extents(content: Content, format: ContainerFormat, remote: bool) -> list[range] | None:
    """Of each part. None if finding them would delay an ordinary video, or if the input's own sizes are wrong."""
    size = content.size
    if size is None:
        return None
    starts = [0]
    while (end := format.stated_end(content, starts[-1])) != size:
        if end is None:
            quick = not remote and size <= MEASURED_BYTES
            if not quick and not (format is OGG and _looks_chained(content, size)):
                return None
            starts = _scanned(content, format)
            break
        if not format.header.match(content.span(end, HEADER_BYTES)):
            return None
        starts.append(end)
    return list(itertools.starmap(range, itertools.pairwise([*starts, size])))


def _scanned(content: Content, format: ContainerFormat) -> list[int]:
    watched = Watched(content, format)
    position = 0
    while chunk := watched.read_at(position, CHUNK_BYTES):
        position += len(chunk)
    return watched.starts


def _looks_chained(content: Content, size: int) -> bool:
    """Whether samples of an Ogg file have a stream that it did not begin with, or page numbers that start over."""
    positions = {int(share * size) for share in SAMPLE_POINTS} | {max(0, size - OGG_SAMPLE_BYTES)}
    numbers: dict[bytes, int] = {}  # of the last page of each stream
    reached = 0
    for position in sorted(positions):
        start = max(position, reached)
        reached = position + OGG_SAMPLE_BYTES
        for page in OGG_PAGE.finditer(content.span(start, reached - start)):
            [number] = struct.unpack("<I", page["number"])
            if number < numbers.get(page["serial"], 0):
                return True
            if page["serial"] not in numbers and (number > 0 or any(numbers.values())):
                return True
            numbers[page["serial"]] = number
    return False
