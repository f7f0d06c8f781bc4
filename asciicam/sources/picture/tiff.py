"""The TIFFs that Pillow does not read by itself: those with deep colour, and raw photos such as DNG, NEF and ARW."""

import io
import struct
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import cv2
from PIL import Image
from PIL.ExifTags import Base as Tag
from PIL.ImageFile import ImageFile
from PIL.TiffImagePlugin import ImageFileDirectory_v2

from asciicam.errors import AsciicamError, Notify
from asciicam.image import ArrayImage
from asciicam.render.pillow import exif_orientation, upright
from asciicam.sources.io.content import Content, Cursor, MemoryContent
from asciicam.sources.layouts import JPEG_START
from asciicam.sources.picture.decode import Unidentified, all_bits, open_image, quietly, read_still
from asciicam.sources.source import check_size

type Tags = dict[int, Any]

BROKEN_TAGS = (SyntaxError, LookupError, TypeError, ValueError, OverflowError, OSError, struct.error)
MAX_DIRECTORIES = 16
# Photometric interpretations. Masks and depth maps have others.
SENSOR = (32803, 34892)
VIEWABLE = (1, 2, 6)
LARGEST_THUMBNAIL = 512  # pixels on the longer side
FULL_SHARE = 0.5  # of the sensor's longer side; the user is told of a smaller preview


class _Preview(NamedTuple):
    content: Content
    kind: str
    header: ImageFile


def read_deep(content: Content) -> ArrayImage | None:
    """For those that Pillow has no mode for, such as real-valued colour."""
    try:
        first, *_ = _directories(content).values()
        check_size(content.name, first[Tag.ImageWidth], first[Tag.ImageLength])
        pixels = all_bits(content)
    except (*BROKEN_TAGS, cv2.error):
        return None
    return None if pixels is None else ArrayImage(pixels)


def read_raw(content: Content, notify: Notify) -> ArrayImage | None:
    """The largest preview that can be decoded. None for a TIFF that is to be read as any other."""
    directories = _directories(content)
    sensors = [tags for tags in directories.values() if tags.get(Tag.PhotometricInterpretation) in SENSOR]
    if not sensors:
        return None
    first, *_ = directories.values()
    sensor_side = max(map(_longer_side, sensors))
    for preview in sorted(_previews(content, directories), key=lambda each: max(each.header.size), reverse=True):
        side = max(preview.header.size)
        is_full = side >= FULL_SHARE * sensor_side
        if not is_full and side <= LARGEST_THUMBNAIL:
            break
        with suppress(*BROKEN_TAGS):
            image = _upright(preview, first.get(Tag.Orientation, 1))
            if not is_full:
                notify("{} is a raw photo, drawn from its preview of {} x {}".format(content.name, *image.size))
            return image
    if first is sensors[0]:
        return None  # FFmpeg develops some of these
    raise AsciicamError(f"{content.name} is a raw photo with no full preview that can be read; export it as JPEG first")


def lacks_strips(content: Content) -> bool:
    """Whether it no longer says where its pixels are. Most programs write that last."""
    first = next(iter(_directories(content).values()), {})
    return not {Tag.StripOffsets, Tag.TileOffsets} & first.keys()


def _directories(content: Content) -> dict[int, Tags]:
    """The first few by their position, with those that are nested in them."""
    found: dict[int, Tags] = {}
    header = content.span(0, 16 if content.span(2, 1) == b"+" else 8)
    with quietly(), suppress(*BROKEN_TAGS):
        positions = [ImageFileDirectory_v2(header).next]
        while positions and len(found) < MAX_DIRECTORIES:
            if (position := positions.pop(0)) and position not in found:
                directory = ImageFileDirectory_v2(header)
                directory.load(io.BufferedReader(Cursor(content, position)))
                found[position] = dict(directory)
                positions += [*_numbers(directory.get(Tag.SubIFDs, ())), directory.next]
    return found


def _previews(content: Content, directories: dict[int, Tags]) -> Iterator[_Preview]:
    data = content.whole()
    for position, tags in directories.items():
        with suppress(Unidentified, Image.DecompressionBombError, *BROKEN_TAGS):
            if Tag.JpegIFOffset in tags:
                start = tags[Tag.JpegIFOffset]
                yield _preview(data[start : start + tags[Tag.JpegIFByteCount]], "Jpeg", content.name)
            elif tags[Tag.PhotometricInterpretation] in VIEWABLE:
                strips = _numbers(tags.get(Tag.StripOffsets, ()))
                if len(strips) == 1 and data.startswith(JPEG_START, strips[0]) and Tag.JPEGTables not in tags:
                    yield _preview(data[strips[0] :], "Jpeg", content.name)
                else:
                    # The same file, with a header that points to this directory.
                    pointer = position.to_bytes(4, "little" if data.startswith(b"II") else "big")
                    yield _preview(data[:4] + pointer + data[8:], "Tiff", content.name)


def _preview(data: bytes, kind: str, name: str) -> _Preview:
    content = MemoryContent(data, name)
    return _Preview(content, kind, open_image(content, kind))


def _upright(preview: _Preview, orientation: int) -> ArrayImage:
    """A preview lies as the sensor does. It may repeat the photo's orientation, and is then turned as it is read."""
    check_size(preview.content.name, *preview.header.size)
    with quietly():
        turns_itself = exif_orientation(preview.header) != 1
    image = read_still(preview.header, preview.content, preview.kind, shrink=1)
    return image if turns_itself else upright(Image.fromarray(image.pixels), orientation, whole=True)


def _longer_side(tags: Tags) -> int:
    sides = tags.get(Tag.ImageWidth), tags.get(Tag.ImageLength)
    return max((side for side in sides if isinstance(side, int)), default=0)


def _numbers(value: int | tuple[int, ...]) -> tuple[int, ...]:
    return value if isinstance(value, tuple) else (value,)
