"""Decoding a picture's pixels, with what its bytes tell and Pillow does not."""

import io
import struct
from contextlib import nullcontext

import cv2
import numpy as np
from PIL import ExifTags, Image

from asciicam.arrays import Array, Size
from asciicam.render.image import ArrayImage
from asciicam.render.pillow import ENOUGH_PIXELS, SIDEWAYS, exif_orientation, stretched, upright, with_alpha_of
from asciicam.sources.base import check_size
from asciicam.sources.colours import in_srgb
from asciicam.sources.picture.code_points import code_points
from asciicam.sources.picture.pillow import quietly
from asciicam.sources.routes.content import Content, Cursor

DIM = 64  # the upper eight of 16 bits stay below this if only 14 are used


def read_pixels(picture: Image.Image, content: Content, shrink: float | None = None) -> ArrayImage:
    """`picture` is `content`, opened but not yet decoded.

    A JPEG is decoded smaller by `shrink`, and anything else whole. Without that, only a huge picture is reduced.
    """
    stored = picture.size
    deep_colour = _has_deep_colour(picture)
    width, height = (max(1, int(side / shrink)) if shrink else ENOUGH_PIXELS for side in stored)
    picture.draft(None, (width, height))
    drafted = picture.size
    with quietly() if picture.format == "TIFF" else nullcontext():  # a TIFF's tags are read again here
        picture.load()
    with quietly():
        orientation = exif_orientation(picture)
    if deep_colour:
        picture = _with_lower_bits(picture, content)
    image = upright(picture, orientation, whole=shrink is not None)
    pixels = image.pixels
    if not picture.info.get("icc_profile"):
        pixels = in_srgb(pixels, code_points(content).primaries)
    return ArrayImage(pixels, stored if image.size == drafted else stored[::-1])


def shown_size(jpeg: Image.Image) -> Size:
    """Without decoding it."""
    with quietly():
        return jpeg.size[::-1] if exif_orientation(jpeg) in SIDEWAYS else jpeg.size


def read_deep_tiff(content: Content) -> ArrayImage | None:
    """For those that Pillow has no mode for, such as real-valued colour."""
    from PIL import TiffImagePlugin

    try:
        with quietly():
            tags = TiffImagePlugin.ImageFileDirectory_v2(content.span(0, 16 if content.span(2, 1) == b"+" else 8))
            tags.load(io.BufferedReader(Cursor(content, tags.next)))
        check_size(content.name, tags[ExifTags.Base.ImageWidth], tags[ExifTags.Base.ImageLength])
        pixels = _all_bits(content)
    except (SyntaxError, KeyError, TypeError, ValueError, OverflowError, struct.error, cv2.error):
        return None
    return None if pixels is None else ArrayImage(pixels)


def _has_deep_colour(picture: Image.Image) -> bool:
    """Whether it has 16 bits of red, green and blue, of which Pillow keeps the upper eight."""
    return picture.mode in ("RGB", "RGBA") and any(";16" in str(tile.args) for tile in getattr(picture, "tile", ()))


def _with_lower_bits(picture: Image.Image, content: Content) -> Image.Image:
    """Decoded again, if the upper eight bits are too dim to be all there is."""
    if np.asarray(picture)[..., :3].max() >= DIM:
        return picture
    colours = _all_bits(content)
    if colours is None or colours.shape[1::-1] != picture.size:
        return picture
    brighter = with_alpha_of(picture, Image.fromarray(colours))
    brighter.info["icc_profile"] = picture.info.get("icc_profile")
    return brighter


def _all_bits(content: Content) -> Array | None:
    """RGB pixels, scaled from deep or real-valued ones as OpenCV reads them. None if it finds none."""
    levels = cv2.imdecode(np.frombuffer(content.whole(), np.uint8), cv2.IMREAD_UNCHANGED)
    if levels is None or levels.dtype == np.uint8:
        return None
    return stretched(levels[..., 2::-1] if levels.ndim == 3 else np.dstack([levels] * 3))
