"""Pillow gives up on a whole picture over a fault beside its pixels, or a few that are missing. These mend the file."""

import zlib
from collections.abc import Iterator
from typing import NamedTuple

from asciicam.sources import layouts
from asciicam.sources.io.content import Content, MemoryContent
from asciicam.sources.picture.decode import CutShort
from asciicam.sources.probe import Kind

PADDING = bytes(8)  # stands in for a missing end marker; too short to pass for a missing part of the picture
INCOMPLETE = "a part of the picture may be missing"
# These decoders want every byte that the file says it has, so up to this share of it is filled in with zeros.
FILLED = ("WebP", "Avif", "Heif", "Tiff", "Qoi", "Ppm")
FILLED_SHARE = 0.25
PNG_PIXELS = (b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"acTL", b"fcTL", b"fdAT")
PNG_LOOKS = (b"iCCP", b"eXIf")  # worth keeping if they are intact
PNG_END = b"\0\0\0\0IEND\xaeB`\x82"
# All application segments but JFIF's and Adobe's, which say how the colours are stored.
JPEG_METADATA = {bytes([marker]) for marker in (*range(0xE1, 0xEE), 0xEF)}


class Version(NamedTuple):
    content: Content
    caveat: str | None = None  # what to tell the user, if pixels may have been lost


def versions(content: Content, kind: Kind) -> Iterator[Version]:
    """The picture as it is, and then with more and more mended."""
    if kind == "Heif" and layouts.has_cut_box(content):
        yield _filled(content, kind)  # as it is, libheif would quietly draw a missing tile green
        return
    yield Version(content)
    if kind == "Png":
        yield Version(bare_png(content))
        yield Version(bare_png(content, extras=()))
        yield _filled(content, kind)
    elif kind == "Jpeg":
        yield from _jpeg_versions(content)
    else:
        data = content.whole()
        if kind == "WebP":
            data = _without_cut_chunk(data)
        yield Version(MemoryContent(data + PADDING, content.name))
        if kind in ("Avif", "Heif"):
            # An item of an unknown type is passed over.
            yield Version(MemoryContent(data.replace(b"\0\0Exif", b"\0\0junk", 1) + PADDING, content.name))
        yield _filled(content, kind)


def bare_png(content: Content, extras: tuple[bytes, ...] = PNG_LOOKS) -> Content:
    parts = [content.span(0, 8)]
    for chunk in layouts.png_chunks(content):
        if chunk.kind not in PNG_PIXELS + extras:
            continue
        data = content.span(chunk.start, chunk.end - chunk.start)
        if chunk.kind in PNG_PIXELS or zlib.crc32(data[4:-4]).to_bytes(4) == data[-4:]:
            parts.append(data)
    return MemoryContent(b"".join([*parts, PNG_END]), content.name)


def _filled(content: Content, kind: Kind) -> Version:
    data = content.whole()
    filling = bytes(int(len(data) * FILLED_SHARE) if kind in FILLED else 0)
    return Version(CutShort(data + filling, content.name), INCOMPLETE)


def _jpeg_versions(content: Content) -> Iterator[Version]:
    segments = list(layouts.jpeg_segments(content))
    if not segments:
        return
    data = content.whole()
    kept = [data[segment.start : segment.end] for segment in segments if segment.kind not in JPEG_METADATA]
    bare = b"".join([data[:2], *kept, data[segments[-1].end :]])
    for repaired in (data, bare):
        yield Version(MemoryContent(repaired + PADDING, content.name))
    # At an end marker the decoder gives what it has, and nothing tells how much that was.
    progressive = any(segment.kind == layouts.JPEG_FRAMES[-1] for segment in segments)
    ended = MemoryContent(data.removesuffix(b"\xff") + layouts.JPEG_END, content.name)
    yield Version(ended, None if progressive and data.endswith(b"\xff") else INCOMPLETE)


def _without_cut_chunk(webp: bytes) -> bytes:
    """Drops the metadata at the end of a WebP if it is cut short, and corrects the length in the header."""
    position = 12
    while position < len(webp):
        length = int.from_bytes(webp[position + 4 : position + 8], "little")
        end = position + 8 + length + length % 2
        if end > len(webp) and webp[position : position + 4] in (b"EXIF", b"XMP "):
            return b"RIFF" + (position - 8).to_bytes(4, "little") + webp[8:position]
        position = end
    return webp
