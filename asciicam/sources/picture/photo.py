"""A still picture that is decoded when it is drawn, and no larger than that takes."""

from collections.abc import Callable
from functools import partial

from PIL.Image import DecompressionBombError

from asciicam.arrays import Array, Size
from asciicam.errors import AsciicamError
from asciicam.image import WHOLE, ArrayImage, Image, Planes, Window
from asciicam.sources import layouts
from asciicam.sources.io.content import Content
from asciicam.sources.picture.decode import (
    damaged,
    in_memory,
    may_be_slow,
    open_image,
    read_apart,
    read_still,
    shown_size,
)
from asciicam.sources.source import check_size, surplus

JPEG_SHRINKS = (8, 4, 2, 1)  # a JPEG can be decoded at these fractions of its size, which is quicker
MAX_KEPT_BYTES = 256_000_000  # of a huge picture's file, which is kept to be decoded again for a zoom


class Photo(Image):
    def __init__(self, size: Size, shrinks: tuple[float, ...], decode: Callable[[float], ArrayImage]) -> None:
        """`decode` gives it smaller by one of `shrinks`, which end with 1. It may raise AsciicamError."""
        self._size = size
        self._shrinks = shrinks
        self._decode = decode
        self._decoded: dict[float, ArrayImage] = {}

    @property
    def size(self) -> Size:
        return self._size

    @property
    def pixels(self) -> Array:
        return self._shrunk(1).pixels

    def planes(self, detail: Size, grid: Size | None, window: Window = WHOLE) -> Planes:
        return self.enough_for(detail, window).planes(detail, grid, window)

    def enough_for(self, detail: Size, window: Window = WHOLE) -> ArrayImage:
        spare = surplus(self._size, detail, window)
        return self._shrunk(next((shrink for shrink in self._shrinks if shrink <= spare), 1))

    def _shrunk(self, shrink: float) -> ArrayImage:
        if shrink not in self._decoded:
            self._decoded[shrink] = self._decode(shrink)
        return self._decoded[shrink]


def open_jpeg(content: Content) -> Photo | None:
    """None if it has to be decoded now: it is seen to be damaged and may need repair, or it may be slow."""
    try:
        picture = open_image(content, "Jpeg")
    except AsciicamError:
        raise
    except Exception:  # Pillow raises many kinds
        return None
    check_size(content.name, *picture.size)
    kept = in_memory(content)
    if not layouts.jpeg_has_end(kept) or may_be_slow(picture, kept):
        return None
    return Photo(shown_size(picture), JPEG_SHRINKS, partial(_decode, kept, "Jpeg"))


def zoomable(image: ArrayImage, content: Content, kind: str) -> Image:
    """`image` is `content` decoded, and reduced if it is huge."""
    reduction = image.size[0] / image.pixels.shape[1]
    if reduction == 1 or (content.size or 0) > MAX_KEPT_BYTES:
        return image
    kept = in_memory(content)
    return Photo(image.size, (reduction, 1), lambda shrink: _decode(kept, kind, 1) if shrink == 1 else image)


def _decode(content: Content, kind: str, shrink: float) -> ArrayImage:
    try:
        return read_still(open_image(content, kind), content, kind, shrink)
    except DecompressionBombError:
        return read_apart(content, kind, shrink)
    except AsciicamError:
        raise
    except Exception as error:  # Pillow's decoders raise many kinds
        raise damaged(content.name, error) from None
