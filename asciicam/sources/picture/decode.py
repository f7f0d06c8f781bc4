"""Decoding a picture's pixels, with what its bytes tell and Pillow does not."""

import io
import logging
import re
import struct
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from importlib import import_module
from typing import NamedTuple

import cv2
import numpy as np
import PIL.ImageFile
from PIL import Image
from PIL.ImageFile import ImageFile

from asciicam.arrays import Array, Size
from asciicam.errors import AsciicamError, one_line
from asciicam.image import ArrayImage
from asciicam.isolation import Aborted, isolated
from asciicam.options import MAX_PIXELS
from asciicam.render.pillow import ENOUGH_PIXELS, SIDEWAYS, exif_orientation, stretched, upright, with_alpha_of
from asciicam.sources import colours, layouts
from asciicam.sources.colours import in_srgb
from asciicam.sources.io.content import MAX_HELD_BYTES, Content, Cursor, MemoryContent
from asciicam.sources.source import check_size

DIM = 64  # the upper eight of 16 bits stay below this if only 14 are used

MAX_SECONDS = 30
# More than this may take seconds to decode.
QUICK_PIXELS = 60_000_000
QUICK_JPEG_PIXELS = 500_000_000  # counted once for each scan
QUICK_PYTHON_PIXELS = 250_000  # for the decoders that are written in Python

_quiet = threading.RLock()  # the filters of warnings belong to the whole process

HEADER_BYTES = 1 << 14
# In the first colour box of an AVIF or a HEIC, or in a PNG's chunk.
CODE_POINTS = re.compile(rb"(?:colr(?:nclx\0(.)\0(.)|prof|rICC))|\0\0\0\x04cICP(.)(.)", re.DOTALL)


class CutShort(MemoryContent):
    """A picture that is to be decoded as far as it goes."""


def read_still(picture: ImageFile, content: Content, kind: str, shrink: float | None = None) -> ArrayImage:
    """As `read_pixels`, but one that may be slow or is cut short is read apart."""
    if may_be_slow(picture, content) or isinstance(content, CutShort):
        return read_apart(content, kind, shrink)
    return read_pixels(picture, content, shrink)


def read_apart(content: Content, kind: str, shrink: float | None = None) -> ArrayImage:
    """In another process, for a limited time. Our limit of size holds there, and not Pillow's lower one."""
    try:
        return isolated(partial(_read_alone, in_memory(content), kind, shrink), MAX_SECONDS)
    except Aborted as cause:
        raise AsciicamError(f"{content.name} cannot be decoded ({cause}); scale it down or convert it first") from None


def may_be_slow(picture: ImageFile, content: Content) -> bool:
    """Of a picture that is not yet decoded."""
    pixels = picture.width * picture.height
    decoder = picture.tile[0][0] if picture.tile else None
    if (content.size or 0) > MAX_HELD_BYTES:
        return False  # it could not be handed over
    if decoder == "jpeg":
        return pixels * layouts.jpeg_scans(content) > QUICK_JPEG_PIXELS
    if decoder == "jpeg2k":
        return True  # it holds Python's lock, so that no key and no signal would be heard
    return pixels > (QUICK_PYTHON_PIXELS if decoder in Image.DECODERS else QUICK_PIXELS)


def in_memory(content: Content) -> MemoryContent:
    return content if isinstance(content, MemoryContent) else MemoryContent(content.whole(), content.name)


def _read_alone(content: Content, kind: str, shrink: float | None) -> ArrayImage:
    """Pillow's switches belong to the whole process, and this one is ours."""
    Image.MAX_IMAGE_PIXELS = MAX_PIXELS // 2  # it refuses at twice this
    PIL.ImageFile.LOAD_TRUNCATED_IMAGES = isinstance(content, CutShort)
    picture = open_image(content, kind)
    check_size(content.name, *picture.size)
    image = read_pixels(picture, content, shrink)
    if isinstance(content, CutShort) and not picture.getbbox():
        raise OSError("no pixels are left")
    return image


def read_pixels(picture: ImageFile, content: Content, shrink: float | None = None) -> ArrayImage:
    """`picture` is `content`, opened but not yet decoded.

    A JPEG is decoded smaller by `shrink`, and anything else whole. Without that, only a huge picture is reduced.
    """
    stored = picture.size
    deep_colour = _has_deep_colour(picture)
    width, height = (max(1, int(side / shrink)) if shrink else ENOUGH_PIXELS for side in stored)
    picture.draft(None, (width, height))
    drafted = picture.size
    if picture.format == "JPEG" and content.size:
        picture.decodermaxblock = content.size  # arithmetic coding cannot be decoded in pieces
    with quietly() if picture.format == "TIFF" else nullcontext():  # a TIFF's tags are read again here
        picture.load()
    with quietly():
        orientation = exif_orientation(picture)
    decoded = _with_lower_bits(picture, content) if deep_colour else picture
    image = upright(decoded, orientation, whole=shrink is not None)
    pixels = image.pixels
    if not picture.info.get("icc_profile"):
        pixels = in_srgb(pixels, code_points(content).primaries)
    return ArrayImage(pixels, stored if image.size == drafted else stored[::-1])


def shown_size(jpeg: Image.Image) -> Size:
    """Without decoding it."""
    with quietly():
        return jpeg.size[::-1] if exif_orientation(jpeg) in SIDEWAYS else jpeg.size


def _has_deep_colour(picture: Image.Image) -> bool:
    """Whether it has 16 bits of red, green and blue, of which Pillow keeps the upper eight."""
    return picture.mode in ("RGB", "RGBA") and any(";16" in str(tile.args) for tile in getattr(picture, "tile", ()))


def _with_lower_bits(picture: Image.Image, content: Content) -> Image.Image:
    """Decoded again, if the upper eight bits are too dim to be all there is."""
    if np.asarray(picture)[..., :3].max() >= DIM:
        return picture
    colours = all_bits(content)
    if colours is None or colours.shape[1::-1] != picture.size:
        return picture
    brighter = with_alpha_of(picture, Image.fromarray(colours))
    brighter.info["icc_profile"] = picture.info.get("icc_profile")
    return brighter


def all_bits(content: Content) -> Array | None:
    """RGB pixels, scaled from deep or real-valued ones as OpenCV reads them. None if it finds none."""
    levels = cv2.imdecode(np.frombuffer(content.whole(), np.uint8), cv2.IMREAD_UNCHANGED)
    if levels is None or levels.dtype == np.uint8:
        return None
    return stretched(levels[..., 2::-1] if levels.ndim == 3 else np.dstack([levels] * 3))


class Unidentified(Exception):
    """Pillow does not know this variety of the format, or its header is broken."""


def open_image(content: Content, plugin: str) -> ImageFile:
    """Reads the header.

    `Image.open` would refuse an oversized picture without telling its size, and knows HEIF only once that is
    registered for everyone.
    """
    module = import_module("pillow_heif" if plugin == "Heif" else f"PIL.{plugin}ImagePlugin")
    reader = getattr(module, f"{plugin}ImageFile")
    try:
        with quietly():
            picture: ImageFile = reader(io.BufferedReader(Cursor(content)))
    except (SyntaxError, IndexError, TypeError, struct.error) as error:
        raise Unidentified(f"unknown code {error}" if isinstance(error.__cause__, KeyError) else error) from None
    return picture


def damaged(name: str, cause: object) -> AsciicamError:
    return AsciicamError(f"{name} is damaged and cannot be decoded ({one_line(cause)}); try another copy")


@contextmanager
def quietly() -> Iterator[None]:
    """Pillow warns and logs about metadata that we do without, and about sizes that are within our limit."""
    logger = logging.getLogger("PIL")
    handler = logging.NullHandler()
    with _quiet, warnings.catch_warnings():
        warnings.filterwarnings("ignore", module=r"PIL\.")
        logger.addHandler(handler)
        try:
            yield
        finally:
            logger.removeHandler(handler)


class CodePoints(NamedTuple):
    primaries: int = colours.BT709
    transfer: int = colours.SRGB


def code_points(content: Content) -> CodePoints:
    match = CODE_POINTS.search(content.span(0, HEADER_BYTES))
    return CodePoints(*(number[0] for number in match.groups() if number)) if match else CodePoints()
