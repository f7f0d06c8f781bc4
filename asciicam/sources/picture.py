"""Pictures and their animations, read by Pillow."""

import itertools
import logging
import warnings
from collections.abc import Generator, Iterator
from importlib import import_module
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from asciicam.errors import AsciicamError
from asciicam.render.image import ArrayImage
from asciicam.sources.base import Frame, Items, Notify, Sound, Source, check_size, from_time
from asciicam.sources.readers import Readers

# Pillow also claims MPEG video, which it cannot decode, PostScript, which it would hand to Ghostscript, and
# formats whose signature is so weak that some videos match it.
PLUGINS = ["Jpeg", "Png", "Gif", "Bmp", "Ppm", "WebP", "Tiff", "Avif", "Jpeg2K", "Psd", "Qoi"]
FORMATS = [name.upper().replace("2K", "2000") for name in PLUGINS]
for plugin in PLUGINS:
    import_module(f"PIL.{plugin}ImagePlugin")  # or Pillow loads all fifty, which delays every start
ANIMATED = {"GIF", "PNG", "WEBP", "AVIF"}  # the further frames of other formats are pages or previews
HEIF_BRANDS = (b"ftyphei", b"ftyphev", b"ftypmif1", b"ftypmsf1")
ENOUGH_PIXELS = 2800  # on the shorter side, for the largest grid
logging.getLogger("PIL").addHandler(logging.NullHandler())  # it would log some damage beside our own message
Image.MAX_IMAGE_PIXELS = None  # check_size has our limit, and a clearer message


class Picture(Source):
    def __init__(self, picture: Image.Image, name: str) -> None:
        self.name, self.still = name, True
        self.image = _upright(picture)

    def read(self, start: float = 0.0, sound: bool = False) -> Generator[Frame | Sound, None, None]:
        yield Frame(self.image, 0, 1)


class Animation(Source):
    """Its duration is known once it has played through: finding out sooner costs as much."""

    def __init__(self, file: BinaryIO, kind: str, loops: bool, name: str, notify: Notify) -> None:
        self.name, self._file, self._kind, self._notify = name, file, kind, notify
        self.loops = loops
        self._readers = Readers(name, file.close)

    def read(self, start: float = 0.0, sound: bool = False) -> Items:
        return self._readers.track(self._read(start))

    def close(self) -> None:
        self._readers.close()

    def _read(self, start: float) -> Items:
        yield from from_time(self._frames(), start)

    def _frames(self) -> Iterator[Frame]:
        picture, time = Image.open(self._file, formats=[self._kind]), 0.0
        # An APNG may begin with a stand-in for programs that cannot play it.
        for index in itertools.count(1 if picture.info.get("default_image") else 0):
            try:
                picture.seek(index)
                check_size(self.name, *picture.size)
                image = _upright(picture)
            except EOFError:
                break
            except Exception as error:  # Pillow's decoders raise many kinds
                if not time:
                    raise _damaged(self.name, error) from None
                self._notify(f"{self.name} is damaged: skipped everything after frame {index}")
                break
            delay = picture.info.get("duration", 0) / 1000
            duration = delay if delay > 0.01 else 0.1  # as browsers do
            yield Frame(image, time, duration)
            time += duration
        if not time:
            raise _damaged(self.name, "it has no frames")
        self.duration = time


def open_picture(file: BinaryIO, name: str, notify: Notify) -> Picture | Animation | None:
    """None if the file is no picture that Pillow knows."""
    formats = FORMATS
    if file.read(12)[4:].startswith(HEIF_BRANDS):
        import pillow_heif

        pillow_heif.register_heif_opener()
        formats = ["HEIF", "AVIF"]
    try:
        with warnings.catch_warnings(action="ignore"):  # about broken EXIF, mostly
            picture = Image.open(file, formats=formats)
            check_size(name, *picture.size)
            if picture.format in ANIMATED and _has_second_frame(picture):
                return Animation(file, picture.format, picture.info.get("loop") == 0, name, notify)
            with file:
                return Picture(picture, name)
    except UnidentifiedImageError:
        return None
    except AsciicamError:
        raise
    except Exception as error:
        raise _damaged(name, error) from None


def load_picture(path: Path) -> ArrayImage:
    """A picture, or the first frame of an animation."""
    try:
        with path.open("rb") as file:
            if source := open_picture(file, str(path), lambda _: None):
                frame = next(source.read())
                assert isinstance(frame, Frame) and isinstance(frame.image, ArrayImage)
                return frame.image
    except OSError as error:
        raise AsciicamError(f"cannot open {path}: {error.strerror}") from None
    raise AsciicamError(f"{path} is not a picture in a known format")


def _has_second_frame(picture: Image.Image) -> bool:
    try:
        return bool(getattr(picture, "is_animated", False))
    except (OSError, IndexError, ValueError):
        return True  # one was begun; Animation will say where it breaks off


def _upright(picture: Image.Image) -> ArrayImage:
    stored = picture.size
    picture.draft(None, (ENOUGH_PIXELS, ENOUGH_PIXELS))
    drafted = picture.size
    picture.load()
    # Some formats turn themselves while loading, and then drop the tag.
    orientation = picture.getexif().get(ExifTags.Base.Orientation)
    turned = (orientation in (5, 6, 7, 8)) != (picture.size != drafted)
    if orientation not in (None, 1):
        picture = ImageOps.exif_transpose(picture)
    if picture.mode.startswith(("I", "F")):
        # Pillow's own conversion would clip everything above 255 to white.
        levels = np.asarray(picture, np.float32)
        white = max(float(levels.max()), 1e-9) if picture.mode == "F" else max(float(levels.max()), 65535)
        picture = Image.fromarray(cv2.convertScaleAbs(levels, alpha=255 / white))
    if picture.mode != (mode := "RGBA" if picture.has_transparency_data else "RGB"):
        picture = picture.convert(mode)
    if (factor := min(picture.size) // ENOUGH_PIXELS) > 1:
        picture = picture.reduce(factor)
    return ArrayImage(np.asarray(picture), stored[::-1] if turned else stored)


def _damaged(name: str, cause: object) -> AsciicamError:
    return AsciicamError(f"{name} is damaged and cannot be decoded ({cause}); try another copy")
