"""A Pillow image as the renderer wants it: upright, in 8-bit sRGB, and no larger than it can use.

Import this only when there is such an image, so that video does not wait for Pillow to load.
"""

import io
import random
from functools import lru_cache
from typing import TYPE_CHECKING

import cv2
import numpy as np
from PIL import ExifTags, Image

from asciicam.arrays import Array
from asciicam.image import ArrayImage

if TYPE_CHECKING:
    from PIL.ImageCms import ImageCmsTransform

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
NO_DATA = 1e30  # maps mark their gaps with the largest number there is
GDAL_NODATA = 42113  # a TIFF tag
FAINT_SHARE = 1 / 8  # data that uses less of its scale, as temperatures and heights do, is given all of it
OUTLIER_SHARE = 0.001  # at each end
RANGE_SAMPLES = 1_000_000
PROFILE_SAMPLES = 256  # random colours, by which a profile is compared with sRGB


def from_pillow(picture: Image.Image) -> ArrayImage:
    """`picture` stays as it is."""
    picture.load()
    return upright(picture, exif_orientation(picture))


def exif_orientation(picture: Image.Image) -> int:
    """Of a loaded picture: some formats turn themselves while loading, and then drop the tag."""
    try:
        return int(picture.getexif().get(ExifTags.Base.Orientation, 1))
    except Exception:  # broken EXIF raises many kinds
        return 1


def upright(picture: Image.Image, orientation: int, whole: bool = False) -> ArrayImage:
    """A huge picture is reduced, unless it is wanted `whole`."""
    shown = picture.size[::-1] if orientation in SIDEWAYS else picture.size
    profile = picture.info.get("icc_profile")
    picture = _eight_bits(picture)
    if not whole and (factor := min(picture.size) // ENOUGH_PIXELS) > 1:
        picture = picture.reduce(factor)
    picture = _in_srgb(picture, profile)
    if orientation in TURNS:
        picture = picture.transpose(TURNS[orientation])
    return ArrayImage(np.asarray(picture), shown)


def stretched(levels: Array) -> Array:
    """Deep or real-valued levels in eight bits. Those that are no number are black."""
    whole_numbers = levels.dtype.kind != "f"
    levels = levels.astype(np.float32, order="C")
    known = np.abs(levels) < NO_DATA
    black = float(levels.min(initial=0, where=known))
    white = float(levels.max(initial=black, where=known))
    if whole_numbers and black == 0:
        white = next((2**bits - 1 for bits in SENSOR_BITS if white < 2**bits), white)
    low, high = _usual_range(levels[known])
    if 0 < high - low < FAINT_SHARE * (white - black):
        black = low
        white = high
    levels[~known] = black
    levels -= black
    return cv2.convertScaleAbs(np.maximum(levels, 0), alpha=255 / ((white - black) or 1))


def with_alpha_of(original: Image.Image, colours: Image.Image) -> Image.Image:
    if original.mode.endswith("A"):
        colours.putalpha(original.getchannel("A"))
    return colours


def _usual_range(levels: Array) -> tuple[float, float]:
    """Without the few that lie far out, such as a sensor's hot pixels."""
    if not levels.size:
        return 0, 0
    sample = levels[:: 1 + levels.size // RANGE_SAMPLES]
    low, high = np.quantile(sample, [OUTLIER_SHARE, 1 - OUTLIER_SHARE])
    return float(low), float(high)


def _levels(picture: Image.Image) -> Array:
    """Of a deep grey picture. A map may name the value that stands in its gaps."""
    levels = np.asarray(picture)
    try:
        gap = float(getattr(picture, "tag_v2", {})[GDAL_NODATA])
    except KeyError, TypeError, ValueError:
        return levels
    return np.where(levels == gap, np.nan, levels)


def _eight_bits(picture: Image.Image) -> Image.Image:
    """In one of the modes L, LA, RGB, RGBA and CMYK."""
    if picture.mode.startswith(("I", "F")):
        # Pillow's own conversion would clip everything above 255 to white.
        return Image.fromarray(stretched(_levels(picture)))
    if picture.format == "TGA" and picture.mode == "RGBA" and not picture.getbbox(alpha_only=True):
        return picture.convert("RGB")  # its fourth byte is only padding
    if picture.mode == "CMYK":
        return picture
    mode = "L" if picture.mode in ("1", "L", "LA", "La") else "RGB"
    return _converted(picture, mode + "A" if picture.has_transparency_data else mode)


def _in_srgb(picture: Image.Image, profile: object) -> Image.Image:
    """In RGB or RGBA."""
    opaque = picture.mode.removesuffix("A")
    if isinstance(profile, bytes) and (transform := _transform(profile, opaque)):
        return with_alpha_of(picture, transform.apply(_converted(picture, opaque)))
    return _converted(picture, "RGB" if picture.mode == opaque else "RGBA")


@lru_cache(maxsize=4)
def _transform(profile: bytes, mode: str) -> "ImageCmsTransform | None":
    """None if the profile is broken, is for other channels, or is sRGB under one of its many names."""
    from PIL import ImageCms

    try:
        own = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        # Without its cache of the last pixel, a transform can serve several threads.
        transform = ImageCms.buildTransform(
            own, ImageCms.createProfile("sRGB"), mode, "RGB", flags=ImageCms.Flags.NOCACHE
        )
    except OSError, ImageCms.PyCMSError:
        return None
    levels = random.Random(0).randbytes(PROFILE_SAMPLES * len(mode))
    sample = Image.frombytes(mode, (PROFILE_SAMPLES, 1), levels)
    change = np.asarray(transform.apply(sample), np.int16) - np.asarray(sample.convert("RGB"))
    return transform if np.abs(change).max() > 1 else None


def _converted(picture: Image.Image, mode: str) -> Image.Image:
    return picture if picture.mode == mode else picture.convert(mode)
