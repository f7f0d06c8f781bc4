"""Pictures to learn from: generated scenes, and random views of photographs."""

from functools import lru_cache
from importlib.resources import files
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image

from asciicam.arrays import Array
from asciicam.errors import AsciicamError
from asciicam.sources.picture import load_picture

WIDTH, HEIGHT = 640, 384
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
def load_grey(path: Path) -> Array:
    """Upright, on paper if it is transparent, and no larger than a view can use."""

    image = load_picture(path)
    zoom = min(1, 2 * WIDTH / max(image.size))
    luma, _, alpha = image.planes((max(1, round(image.size[0] * zoom)), max(1, round(image.size[1] * zoom))), None)
    return luma if alpha is None else 255 - cv2.multiply(255 - luma, alpha, scale=1 / 255)


def view(photo: Array, rng: Generator) -> Array:
    height, width = photo.shape
    centre = rng.uniform(0.25, 0.75, 2) * (width, height)
    angle = rng.uniform(0, 360) if rng.random() < 0.5 else rng.normal(0, 3)
    transform: Array = cv2.getRotationMatrix2D(centre.tolist(), angle, WIDTH / width * rng.uniform(0.8, 2.5))
    transform[:, 2] += (WIDTH / 2, HEIGHT / 2) - centre
    seen = cv2.warpAffine(photo, transform, (WIDTH, HEIGHT), borderMode=cv2.BORDER_REFLECT)
    return 255 - seen if rng.random() < 0.2 else seen


def scene(rng: Generator) -> Array:
    """Boxes, blobs and pen strokes: as a drawing, as a flat cartoon, or lit and textured like a photo."""
    kind = rng.choice(["drawing", "cartoon", "lit", "lit"])
    canvas = np.full((HEIGHT, WIDTH), 245 if kind == "drawing" else rng.integers(256), np.uint8)
    for _ in range(rng.integers(8, 50)):
        outline = [np.round(_outline(rng) * 16).astype(np.int32)]
        if kind == "drawing" or rng.random() < 0.2:
            part = [outline[0][: rng.integers(2, 2 * len(outline[0]))]]
            ink = int(rng.integers(90 if kind == "drawing" else 256))
            cv2.polylines(canvas, part, False, ink, int(rng.integers(1, 4)), cv2.LINE_AA, shift=4)
        else:
            cv2.fillPoly(canvas, outline, int(rng.integers(256)), cv2.LINE_AA, shift=4)
    if kind != "lit":
        return canvas
    lit = cv2.GaussianBlur(canvas, (0, 0), rng.uniform(0.3, 3)).astype(np.float32)
    for cells in (3, 9, 27, 81, 243):
        clouds = rng.normal(0, rng.uniform(0, 50) / cells**0.4, (cells, cells)).astype(np.float32)
        lit += cv2.resize(clouds, (WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC)
    return lit.clip(0, 255).astype(np.uint8)


def _outline(rng: Generator) -> Array:
    if rng.random() < 0.3:
        points = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)], float)
    else:
        turn = np.linspace(0, 2 * np.pi, rng.choice([4, 6, 90, 90, 90]))
        wobble = sum(rng.normal(0, 0.25 / n) * np.cos(n * turn + rng.uniform(0, 7)) for n in range(2, 6))
        points = (np.array([np.cos(turn), np.sin(turn)]) * (1 + rng.random() * wobble)).T
    # Rooms and screens are full of level and upright lines.
    angle = rng.choice([0, rng.normal(0, 0.1), rng.uniform(0, np.pi), rng.uniform(0, np.pi)])
    rotation = np.array([(np.cos(angle), np.sin(angle)), (-np.sin(angle), np.cos(angle))])
    radii = np.exp(rng.uniform(np.log(6), np.log(200))) * rng.uniform(0.5, 1.5, 2)
    placed: Array = points * radii @ rotation + rng.uniform(0, (WIDTH, HEIGHT))
    return placed
