"""A raw photo is drawn from its largest preview."""

import io
import struct
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from asciicam import AsciicamError
from asciicam.sources.io.content import MemoryContent
from asciicam.sources.picture.tiff import read_raw
from tests.support.media import corners, frames_of, quadrants

SENSOR = {256: 1200, 257: 800, 258: 16, 262: 32803, 273: bytes(64), 279: 64}


def plain(width, height):
    pixels = quadrants(width, height).tobytes()
    return {254: 1, 256: width, 257: height, 258: 8, 262: 2, 273: pixels, 277: 3, 279: len(pixels)}


def jpeg(width, height, orientation=1):
    exif = Image.Exif()
    exif[274] = orientation
    file = io.BytesIO()
    Image.fromarray(quadrants(width, height)).save(file, "JPEG", exif=exif)
    return file.getvalue()


def in_a_strip(width, height, orientation=1):
    data = jpeg(width, height, orientation)
    return plain(width, height) | {259: 7, 262: 6, 273: data, 279: len(data)}


def as_nikon_does(width, height):
    return {513: jpeg(width, height), 514: len(jpeg(width, height))}


def raw_photo(first, *nested, order="<"):
    """Each directory maps a tag to a number, or to the bytes that it points to."""
    data = bytearray(8)

    def put(part):
        data.extend(part)
        return len(data) - len(part)

    def directory(tags):
        entries = []
        for tag, value in sorted(tags.items()):
            count = len(value) if isinstance(value, list) else 1
            if isinstance(value, list):
                value = struct.pack(f"{order}{count}I", *value) if count > 1 else value[0]
            entries.append(
                struct.pack(f"{order}HHII", tag, 4, count, put(value) if isinstance(value, bytes) else value)
            )
        return put(struct.pack(f"{order}H", len(entries)) + b"".join(entries) + bytes(4))

    start = directory(first | {330: [directory(tags) for tags in nested]})
    data[:8] = (b"II" if order == "<" else b"MM") + struct.pack(f"{order}HI", 42, start)
    return bytes(data)


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize(("orientation", "turns"), [(1, 0), (6, -1)])
@pytest.mark.parametrize("preview", [plain, in_a_strip, as_nikon_does])
def test_the_full_preview_is_drawn_upright(tmp_path, preview, orientation, turns, order):
    mask = plain(1500, 1000) | {262: 52527}
    thumbnail = plain(160, 106) | {274: orientation}
    (tmp_path / "a.dng").write_bytes(raw_photo(thumbnail, SENSOR, mask, preview(1200, 800), order=order))
    [frame] = frames_of(tmp_path / "a.dng", notify=pytest.fail)
    expected = np.rot90(quadrants(1200, 800), turns)
    assert frame.image.size == expected.shape[1::-1]
    assert abs(corners(frame.image) - expected[[0, -1]][:, [0, -1]]).max() < 8


@pytest.mark.parametrize("preview", [plain(600, 400), in_a_strip(600, 400), in_a_strip(600, 400, 6)], ids=range(3))
def test_a_preview_that_comes_first_is_turned_once(preview):
    image = read_raw(MemoryContent(raw_photo(preview | {274: 6}, SENSOR), "a.dng"), pytest.fail)
    assert abs(image.pixels[0, 0] - quadrants()[-1, 0].astype(int)).max() < 8 and image.size == (400, 600)


def test_a_smaller_preview_is_mentioned_and_a_thumbnail_is_never_drawn():
    unreadable = plain(1200, 800) | {259: 52546}
    said = []
    read_raw(MemoryContent(raw_photo(plain(160, 106), SENSOR, unreadable, in_a_strip(540, 360)), "a.dng"), said.append)
    assert said == ["a.dng is a raw photo, drawn from its preview of 540 x 360"]
    with pytest.raises(AsciicamError, match="raw photo with no full preview"):
        read_raw(MemoryContent(raw_photo(plain(160, 106), SENSOR, unreadable), "a.dng"), said.append)


@given(st.lists(st.tuples(st.integers(1, 400), st.integers(0, 255)), min_size=1, max_size=12))
def test_broken_tags_give_a_picture_or_a_clear_error(changes):
    data = bytearray(raw_photo(plain(2, 2), in_a_strip(600, 400), SENSOR))
    for from_end, byte in changes:
        data[-from_end] = byte
    with suppress(AsciicamError):
        image = read_raw(MemoryContent(bytes(data), "a.dng"), print)
        assert image is None or image.pixels.shape[2] == 3
