"""How a few formats are laid out: enough to tell where a picture or a video ends, and where an MP4 keeps its index."""

import re
import struct
from collections.abc import Callable, Iterator
from typing import NamedTuple

from asciicam.sources.io.content import CHUNK_BYTES, Content

JPEG_START = b"\xff\xd8\xff"
JPEG_END = b"\xff\xd9"
JPEG_SCAN = b"\xda"
JPEG_FRAMES = (b"\xc0", b"\xc1", b"\xc2")  # the segments that hold the size; the last is for a progressive picture
JPEG_ATTACHMENTS = re.compile(rb"MPF\0|Container:Directory|GDepth:")  # previews, gain maps and depth maps
QOI_END = bytes(7) + b"\x01"
MAX_PADDING = 64  # bytes between the pictures of a sequence
MATROSKA_SEGMENT = b"\x18\x53\x80\x67"
MP4_PREAMBLE = (b"ftyp", b"free", b"wide", b"skip", b"uuid")
MP4_LARGE_SIZE = 1  # the real size follows, in eight bytes
PNM_HEADER = re.compile(rb"P([56])\s+(\d{1,6})\s+(\d{1,6})\s+(\d{1,5})\s")


class Chunk(NamedTuple):
    """A PNG chunk, a JPEG segment or an MP4 box, with its header."""

    kind: bytes
    start: int
    end: int


def png_chunks(content: Content) -> Iterator[Chunk]:
    position = 8
    while len(header := content.span(position, 8)) == 8 and header[4:].isalpha():
        length, kind = struct.unpack(">I4s", header)
        yield Chunk(kind, position, position + length + 12)
        if kind == b"IEND":
            return
        position += length + 12


def jpeg_segments(content: Content, start: int = 0) -> Iterator[Chunk]:
    """Those of the picture at `start`, up to and including the header of its first scan."""
    position = start + 2
    while len(header := content.span(position, 4)) == 4 and header[0] == 0xFF:
        _, kind, length = struct.unpack(">ccH", header)
        yield Chunk(kind, position, position + length + 2)
        if kind == JPEG_SCAN:
            return
        position += length + 2


def jpeg_has_end(content: Content) -> bool:
    scan = max((segment.end for segment in jpeg_segments(content) if segment.kind == JPEG_SCAN), default=None)
    return scan is not None and content.whole().rfind(JPEG_END, scan) >= 0


def jpeg_scans(content: Content) -> int:
    """At most this many passes are made over its pixels."""
    segments = list(jpeg_segments(content))
    sequential = [segment for segment in segments if segment.kind in JPEG_FRAMES[:-1]]
    # Each of these bytes is a number of channels.
    if sequential and content.span(sequential[0].start + 9, 1) == content.span(segments[-1].start + 4, 1):
        return 1
    return content.whole().count(b"\xff" + JPEG_SCAN)


def is_sequence(content: Content, picture_format: str) -> bool:
    """Whether it holds pictures one after another, as raw Motion JPEG and FFmpeg's image2pipe do."""
    if picture_format == "Jpeg":
        return _is_motion_jpeg(content)
    end = _ENDS[picture_format](content) if picture_format in _ENDS else 0
    return end > 0 and content.span(end, 2) == content.span(0, 2)


def has_index_last(content: Content) -> bool:
    """Whether it is an MP4 or a QuickTime file that cannot be played before its end has come."""
    kinds = (box.kind for box in _mp4_boxes(content, 0))
    return next((kind for kind in kinds if kind not in MP4_PREAMBLE), None) == b"mdat"


def has_cut_box(content: Content) -> bool:
    """Whether an AVIF or a HEIC ends in the middle of its pixels or their description."""
    boxes = (box for box in _mp4_boxes(content, 0) if box.kind in (b"meta", b"mdat"))
    return any(not content.span(box.end - 1, 1) for box in boxes)


def mp4_end(content: Content, start: int) -> int | None:
    """Where the file at `start` ends. None if it is in fragments, which are too many to visit."""
    end = start
    for box in _mp4_boxes(content, start):
        if box.kind == b"moof":
            return None
        if box.kind == b"ftyp" and box.start > start:
            break
        end = box.end
    return end if end > start else None


def matroska_end(content: Content, start: int) -> int | None:
    """Where the file at `start` ends. None if it does not say, as a live recording does not."""
    segment = _ebml_end(content, start)
    if segment is None or content.span(segment, len(MATROSKA_SEGMENT)) != MATROSKA_SEGMENT:
        return None
    return _ebml_end(content, segment)


def avi_end(content: Content, start: int) -> int:
    """Where the file at `start` ends. One of over a gigabyte goes on in further chunks."""
    end = start
    while end == start or content.span(end + 8, 4) == b"AVIX":
        end += 8 + int.from_bytes(content.span(end + 4, 4), "little")
    return end


def _mp4_boxes(content: Content, position: int) -> Iterator[Chunk]:
    while len(header := content.span(position, 8)) == 8:
        size, kind = struct.unpack(">I4s", header)
        if size == MP4_LARGE_SIZE:
            size = int.from_bytes(content.span(position + 8, 8))
        yield Chunk(kind, position, position + size)
        if size < len(header):
            return
        position += size


def _ebml_end(content: Content, start: int) -> int | None:
    """Of an element with an ID of four bytes. The leading zeros of its size tell how many bytes that takes."""
    field = content.span(start + 4, 8)
    length = 9 - int.from_bytes(field[:1]).bit_length()
    unknown = (1 << 7 * length) - 1
    size = int.from_bytes(field[:length]) & unknown
    return None if size == unknown else start + 4 + length + size


def _is_motion_jpeg(content: Content) -> bool:
    """A photo may have pictures appended too, but it declares them, or has one of another size."""
    second = _next_jpeg(content, 0)
    if second is None:
        return False
    headers_end = max(segment.end for segment in jpeg_segments(content))
    if JPEG_ATTACHMENTS.search(content.span(0, headers_end)):
        return False
    return _jpeg_size(content, 0) == _jpeg_size(content, second) or _next_jpeg(content, second) is not None


def _next_jpeg(content: Content, start: int) -> int | None:
    """Where the picture that directly follows the one at `start` begins."""
    position = max((segment.end for segment in jpeg_segments(content, start)), default=None)
    end = 0 if position is None else _after(JPEG_END, content, position)
    gap = content.span(end, MAX_PADDING).find(JPEG_START) if end else -1
    return None if gap < 0 else end + gap


def _after(marker: bytes, content: Content, position: int) -> int:
    """The end of the next marker, or 0 if there is none."""
    window = b""
    while (found := window.find(marker)) < 0:
        chunk = content.read_at(position, CHUNK_BYTES)
        if not chunk:
            return 0
        window = window[-len(marker) :] + chunk
        position += len(chunk)
    return position - len(window) + found + len(marker)


def _jpeg_size(content: Content, start: int) -> list[bytes]:
    return [content.span(part.start + 5, 4) for part in jpeg_segments(content, start) if part.kind in JPEG_FRAMES]


def _pnm_end(content: Content) -> int:
    header = PNM_HEADER.match(content.span(0, 32))
    if not header:
        return 0
    kind, width, height, white = map(int, header.groups())
    return header.end() + width * height * (3 if kind == 6 else 1) * (2 if white > 255 else 1)


# Where the first picture ends, or 0 if that cannot be told.
_ENDS: dict[str, Callable[[Content], int]] = {
    "Png": lambda content: max((chunk.end for chunk in png_chunks(content) if chunk.kind == b"IEND"), default=0),
    "Ppm": _pnm_end,
    "Qoi": lambda content: _after(QOI_END, content, 0),
    "Bmp": lambda content: int.from_bytes(content.span(2, 4), "little"),
    "WebP": lambda content: int.from_bytes(content.span(4, 4), "little") + 8,
}
