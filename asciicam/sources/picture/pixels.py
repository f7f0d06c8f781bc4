"""A picture's pixels as the renderer wants them: upright, in 8-bit sRGB, and no larger than it can use."""

import io
import struct
from contextlib import nullcontext

import cv2
import numpy as np
from PIL import ExifTags, Image

from asciicam.arrays import Array
from asciicam.render.image import ArrayImage
from asciicam.sources.base import check_size
from asciicam.sources.picture.colours import converter
from asciicam.sources.picture.pillow import quietly
from asciicam.sources.routes.content import Content, Cursor

ENOUGH_PIXELS = 2800  # on the shorter side, for the largest grid
TURNS = {  # by EXIF orientation
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
SIDEWAYS = (5, 6, 7, 8)
SENSOR_BITS = (8, 10, 12, 14, 16)  # instruments store any of these in 16 bits, without saying which
DIM = 64  # the upper eight of 16 bits stay below this if only 14 are used
NO_DATA = 1e30  # maps mark their gaps with the largest number there is


def upright(picture: Image.Image, content: Content) -> ArrayImage:
    """`picture` is `content`, opened but not yet decoded."""
    stored = picture.size
    deep_colour = _has_deep_colour(picture)
    picture.draft(None, (ENOUGH_PIXELS, ENOUGH_PIXELS))
    drafted = picture.size
    with quietly() if picture.format == "TIFF" else nullcontext():  # a TIFF's tags are read again here
        picture.load()
    # Some formats turn themselves while loading, and then drop the tag.
    orientation = _orientation(picture)
    sideways = (orientation in SIDEWAYS) != (picture.size != drafted)
    profile = picture.info.get("icc_profile")

    picture = _eight_bits(picture, content, deep_colour)
    if (factor := min(picture.size) // ENOUGH_PIXELS) > 1:
        picture = picture.reduce(factor)
    picture = _in_srgb(picture, profile, content)
    if orientation in TURNS:
        picture = picture.transpose(TURNS[orientation])
    return ArrayImage(np.asarray(picture), stored[::-1] if sideways else stored)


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


def _orientation(picture: Image.Image) -> int:
    try:
        with quietly():
            return int(picture.getexif().get(ExifTags.Base.Orientation, 1))
    except Exception:  # broken EXIF raises many kinds
        return 1


def _has_deep_colour(picture: Image.Image) -> bool:
    """Whether it has 16 bits of red, green and blue, of which Pillow keeps the upper eight."""
    return picture.mode in ("RGB", "RGBA") and any(";16" in str(tile.args) for tile in getattr(picture, "tile", ()))


def _eight_bits(picture: Image.Image, content: Content, deep_colour: bool) -> Image.Image:
    """In one of the modes L, LA, RGB, RGBA and CMYK."""
    if picture.mode.startswith(("I", "F")):
        # Pillow's own conversion would clip everything above 255 to white.
        return Image.fromarray(_stretched(np.asarray(picture)))
    if deep_colour and np.asarray(picture)[..., :3].max() < DIM:
        colours = _all_bits(content)
        if colours is not None and colours.shape[1::-1] == picture.size:
            return _with_alpha_of(picture, Image.fromarray(colours))
    if picture.format == "TGA" and picture.mode == "RGBA" and not picture.getbbox(alpha_only=True):
        return picture.convert("RGB")  # its fourth byte is only padding
    if picture.mode == "CMYK":
        return picture
    mode = "L" if picture.mode in ("1", "L", "LA") else "RGB"
    return _converted(picture, mode + "A" if picture.has_transparency_data else mode)


def _all_bits(content: Content) -> Array | None:
    """RGB pixels, scaled from deep or real-valued ones as OpenCV reads them. None if it finds none."""
    levels = cv2.imdecode(np.frombuffer(content.whole(), np.uint8), cv2.IMREAD_UNCHANGED)
    if levels is None or levels.dtype == np.uint8:
        return None
    return _stretched(levels[..., 2::-1] if levels.ndim == 3 else np.dstack([levels] * 3))


def _stretched(levels: Array) -> Array:
    """Deep or real-valued levels in eight bits. Those that are no number are black."""
    whole_numbers = levels.dtype.kind != "f"
    levels = levels.astype(np.float32, order="C")
    known = np.abs(levels) < NO_DATA
    black = float(levels.min(initial=0, where=known))
    white = float(levels.max(initial=black, where=known))
    if whole_numbers and black == 0:
        white = next((2**bits - 1 for bits in SENSOR_BITS if white < 2**bits), white)
    levels[~known] = black
    scale = 255 / ((white - black) or 1)
    return cv2.convertScaleAbs(levels, alpha=scale, beta=-black * scale)


def _in_srgb(picture: Image.Image, profile: object, content: Content) -> Image.Image:
    """In RGB or RGBA."""
    opaque = picture.mode.removesuffix("A")
    convert = converter(profile, opaque, content)
    if convert:
        return _with_alpha_of(picture, convert(_converted(picture, opaque)))
    return _converted(picture, "RGB" if picture.mode == opaque else "RGBA")


def _converted(picture: Image.Image, mode: str) -> Image.Image:
    return picture if picture.mode == mode else picture.convert(mode)


def _with_alpha_of(original: Image.Image, colours: Image.Image) -> Image.Image:
    if original.mode.endswith("A"):
        colours.putalpha(original.getchannel("A"))
    return colours
