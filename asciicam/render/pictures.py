"""The kinds of picture that a renderer takes."""

from typing import Any, Protocol, TypeAlias

import cv2
import numpy as np
from numpy.typing import ArrayLike

from asciicam.render.image import ArrayImage, Image


class HasImage(Protocol):
    """Such as a video's frame."""

    @property
    def image(self) -> Image: ...


class PillowImage(Protocol):
    def getexif(self) -> Any: ...


Picture: TypeAlias = Image | HasImage | PillowImage | ArrayLike


def as_image(picture: Any) -> Image:
    """Raises ValueError for anything that is no `Picture`."""
    image = getattr(picture, "image", picture)
    if isinstance(image, Image):
        return image
    if hasattr(picture, "getexif") and all(picture.size):
        from asciicam.render.pillow import from_pillow

        return from_pillow(picture)
    pixels = np.asarray(picture)
    channels = pixels.shape[2:]
    if pixels.dtype != np.uint8 or pixels.ndim < 2 or channels not in ((), (1,), (3,), (4,)) or not pixels.size:
        wanted = "uint8 of shape (height, width) or (height, width, 1, 3 or 4)"
        raise ValueError(f"a picture must be a Pillow image, or {wanted}, not {pixels.dtype} {pixels.shape}")
    return ArrayImage(cv2.cvtColor(pixels, cv2.COLOR_GRAY2RGB) if channels in ((), (1,)) else pixels)
