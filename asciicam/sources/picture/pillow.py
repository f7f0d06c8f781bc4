"""Opening a picture with Pillow, leaving its settings as the rest of the program has them."""

import io
import logging
import struct
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

from PIL.ImageFile import ImageFile

from asciicam.errors import AsciicamError
from asciicam.sources.routes.content import Content, Cursor

_quiet = threading.RLock()  # the filters of warnings belong to the whole process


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
        raise Unidentified(error) from None
    return picture


def damaged(name: str, cause: object) -> AsciicamError:
    return AsciicamError(f"{name} is damaged and cannot be decoded ({cause}); try another copy")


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
