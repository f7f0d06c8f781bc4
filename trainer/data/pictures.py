"""Pictures to learn from: reading them, and taking random views of them."""

from functools import lru_cache
from importlib.resources import files
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image

from asciicam.arrays import Array
from asciicam.errors import AsciicamError
from asciicam.sources.picture.picture import load_picture

WIDTH = 640
HEIGHT = 384
# The package's other photographs are kept for judging the result. models/README.md has the credits.
SCIKIT_IMAGE_PHOTOS = "brick.png clock_motion.png coins.png grass.png gravel.png ihc.png retina.jpg text.png"
UNSEEN_PHOTO = Path(str(files("skimage") / "data/astronaut.png"))


def photo_paths(folders: list[Path]) -> list[Path]:
    paths = [Path(str(files("skimage") / "data" / name)) for name in SCIKIT_IMAGE_PHOTOS.split()]
    paths += [Path(str(files("sklearn") / "datasets/images" / name)) for name in ("china.jpg", "flower.jpg")]
    return paths + [path for folder in folders for path in pictures_in(folder)]


def pictures_in(folder: Path) -> list[Path]:
    readable = {suffix for suffix, kind in Image.registered_extensions().items() if kind in Image.OPEN}
    found = [path for path in folder.rglob("[!.]*") if path.suffix.lower() in readable | {".heic"}]
    if not found:
        raise AsciicamError(f"{folder} {'holds no pictures' if folder.is_dir() else 'is not a folder'}")
    return sorted(found)


@lru_cache(maxsize=16)
def load(path: Path) -> Array:
    """RGB: upright, on paper if it is transparent, and no larger than a view can use."""
    picture = Image.fromarray(load_picture(path).pixels).convert("RGBA")
    picture.thumbnail((2 * WIDTH, 2 * WIDTH))
    return np.array(Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB"))


def load_grey(path: Path) -> Array:
    return cv2.cvtColor(load(path), cv2.COLOR_RGB2GRAY)


def view(photo: Array, rng: Generator) -> Array:
    height, width, _ = photo.shape
    centre = rng.uniform(0.25, 0.75, 2) * (width, height)
    angle = rng.uniform(0, 360) if rng.random() < 0.5 else rng.normal(0, 3)
    transform: Array = cv2.getRotationMatrix2D(centre.tolist(), angle, WIDTH / width * rng.uniform(0.8, 2.5))
    transform[:, 2] += (WIDTH / 2, HEIGHT / 2) - centre
    seen = cv2.warpAffine(photo, transform, (WIDTH, HEIGHT), borderMode=cv2.BORDER_REFLECT)
    return 255 - seen if rng.random() < 0.2 else seen
