"""Animated WebP. Pillow would hold every frame until the end, so it encodes single pictures, and we chain them."""

import io

from PIL import Image

from asciicam.errors import AsciicamError
from asciicam.outputs.formats.animation import AnimationWriter
from asciicam.outputs.raster import raster
from asciicam.render.text.frame import TextFrame

QUALITY = 70
EFFORT = 2  # of 6
HEADER_BYTES = 12  # "RIFF", the length of the rest, and "WEBP"
MAX_LENGTH = 2**32 - 10
ANIMATED = 2  # a flag of the file's
OPAQUE = 2  # and of a frame's
FOR_EVER_ON_BLACK = bytes([0, 0, 0, 255, 0, 0])


class WebpWriter(AnimationWriter[bytes]):
    TICKS_PER_SECOND = 1000
    SHORTEST_DELAY = 11
    LONGEST_DELAY = 2**24 - 1

    _length = len(b"WEBP")

    def prepare(self, frame: TextFrame) -> bytes:
        encoded = io.BytesIO()
        Image.fromarray(raster.rgb(frame, self.size, self.font)).save(encoded, "WEBP", quality=QUALITY, method=EFFORT)
        return encoded.getvalue()[HEADER_BYTES:]

    def _write_picture(self, picture: bytes, delay: int) -> None:
        width, height = self.size
        size = _numbers(width - 1, height - 1)
        chunks = _chunk(b"ANMF", _numbers(0, 0) + size + _numbers(delay) + bytes([OPAQUE]) + picture)
        first = not self._ticks_written
        if first:
            chunks = _chunk(b"VP8X", bytes([ANIMATED, 0, 0, 0]) + size) + _chunk(b"ANIM", FOR_EVER_ON_BLACK) + chunks
        self._length += len(chunks)
        if self._length > MAX_LENGTH:
            raise AsciicamError("a .webp holds 4 GB at most; save a shorter part, or a .webm")
        header = b"RIFF" + self._length.to_bytes(4, "little") + b"WEBP"
        self.destination.append(header + chunks if first else chunks, opening=header)


def _chunk(name: bytes, data: bytes) -> bytes:
    """`data` must be of even length."""
    return name + len(data).to_bytes(4, "little") + data


def _numbers(*numbers: int) -> bytes:
    return b"".join(number.to_bytes(3, "little") for number in numbers)
