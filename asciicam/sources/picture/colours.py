"""From a picture's own colour space to sRGB. It is stated by an ICC profile, or by the numbers that video uses."""

import io
import re
from collections.abc import Callable
from functools import lru_cache, partial
from typing import TYPE_CHECKING, NamedTuple

import cv2
import numpy as np
from PIL import Image

from asciicam.arrays import Array
from asciicam.sources.routes.content import Content

if TYPE_CHECKING:
    from PIL.ImageCms import ImageCmsTransform

HEADER_BYTES = 1 << 14
# In the first colour box of an AVIF or a HEIC, or in a PNG's chunk.
CODE_POINTS = re.compile(rb"(?:colr(?:nclx\0(.)\0(.)|prof|rICC))|\0\0\0\x04cICP(.)(.)", re.DOTALL)
HDR_TRANSFERS = (16, 18)
# Between linear lights, by the number of the primaries: BT.2020 and Display P3.
TO_SRGB = {
    9: np.array([(1.660, -0.588, -0.073), (-0.125, 1.133, -0.008), (-0.018, -0.101, 1.119)]),
    12: np.array([(1.225, -0.225, 0), (-0.042, 1.042, 0), (-0.020, -0.079, 1.098)]),
}
GAMMA = 2.2
LINEAR_WHITE = 65535


class CodePoints(NamedTuple):
    primaries: int = 1  # as sRGB's
    transfer: int = 13

    @property
    def hdr(self) -> bool:
        return self.transfer in HDR_TRANSFERS


def code_points(content: Content) -> CodePoints:
    """Pillow does not report them."""
    match = CODE_POINTS.search(content.span(0, HEADER_BYTES))
    return CodePoints(*(number[0] for number in match.groups() if number)) if match else CodePoints()


def converter(profile: object, mode: str, content: Content) -> Callable[[Image.Image], Image.Image] | None:
    """From the mode L, RGB or CMYK to sRGB. None if the colours need no change."""
    if profile and isinstance(profile, bytes):
        transform = _transform(profile, mode)
        return transform.apply if transform else None
    matrix = TO_SRGB.get(code_points(content).primaries)
    return partial(_mixed, matrix) if matrix is not None and mode == "RGB" else None


def _mixed(matrix: Array, picture: Image.Image) -> Image.Image:
    to_light = np.round(LINEAR_WHITE * np.linspace(0, 1, 256) ** GAMMA).astype(np.uint16)
    to_levels = np.round(255 * np.linspace(0, 1, LINEAR_WHITE + 1) ** (1 / GAMMA)).astype(np.uint8)
    light: Array = cv2.transform(cv2.LUT(np.asarray(picture), to_light), matrix)
    return Image.fromarray(to_levels[light])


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
    except (OSError, ImageCms.PyCMSError):
        return None
    sample = Image.frombytes(mode, (256, 1), np.random.default_rng(0).bytes(256 * len(mode)))
    change = np.asarray(transform.apply(sample), np.int16) - np.asarray(sample.convert("RGB"))
    return transform if np.abs(change).max() > 1 else None
