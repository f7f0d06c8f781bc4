"""The line finder's data: generated scenes, and folders of photos with their outlines."""

import csv
import itertools
from collections import defaultdict
from functools import partial
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from asciicam.errors import AsciicamError
from trainer.data import pictures
from trainer.data.dataset import FINDER, Description
from trainer.data.outlined import SCENES, Outlined, OutlinedSet
from trainer.data.scenes import scene
from trainer.parallel import on_all_cores

SCENE_SIZE = (256, 256)
LONGEST_PHOTO = 1024  # pixels; outlines one pixel wide would not survive the shrinking of a larger one
# Outlines fainter than the first level are mostly the labeller's mistakes. From the second they count in full.
DOUBTED, TRUSTED = 100, 215


class Photo(NamedTuple):
    path: Path
    faces: list[list[int]]
    collection: int


def build(scene_count: int, folders: list[Path], seed: int) -> OutlinedSet:
    photos = [photo for number, folder in enumerate(folders, start=SCENES + 1) for photo in _photos(folder, number)]
    counts = {"scenes": scene_count, "photos": len(photos), "faces": sum(len(photo.faces) for photo in photos)}
    loaded = on_all_cores(_load, photos, "Reading photos") if photos else iter([])
    generated = on_all_cores(partial(_generate, seed=seed), range(scene_count), "Painting scenes")
    return OutlinedSet.write(Description(FINDER, [], (), seed, counts=counts), itertools.chain(loaded, generated))


def _generate(index: int, seed: int) -> Outlined:
    return Outlined(scene(SCENE_SIZE, np.random.default_rng([seed, index])), [], SCENES)


def _photos(folder: Path, collection: int) -> list[Photo]:
    paths = [path for path in pictures.pictures_in(folder) if path.suffix.lower() != ".png"]
    layout = "each photo, such as NAME.jpg, needs its outlines in NAME.png; scripts/label_photos.py makes such a folder"
    if not paths:
        raise AsciicamError(f"{folder} holds only PNG files: {layout}")
    for path in paths:
        if not path.with_suffix(".png").exists():
            raise AsciicamError(f"{path} has no outlines: {layout}")
    faces = _faces(folder / "faces.tsv")
    return [Photo(path, faces[path.stem], collection) for path in paths]


def _faces(table: Path) -> dict[str, list[list[int]]]:
    faces = defaultdict(list)
    text = table.read_text(encoding="utf-8-sig", errors="replace") if table.exists() else ""
    for number, row in enumerate(csv.reader(text.splitlines(), delimiter="\t"), start=1):
        if not "".join(row).strip():
            continue
        try:
            x, y, width, height = map(int, row[1:])
            if min(width, height) < 1:
                raise ValueError
        except ValueError:
            raise AsciicamError(f"{table}, line {number}: expected a name, x, y, width and height, with tabs") from None
        faces[row[0]].append([x, y, width, height])
    return faces


def _load(photo: Photo) -> Outlined:
    pixels = pictures.load(photo.path)
    lines = cv2.cvtColor(pictures.load(photo.path.with_suffix(".png")), cv2.COLOR_RGB2GRAY)
    if max(lines.shape) > LONGEST_PHOTO:
        raise AsciicamError(f"the outlines of {photo.path} are over the limit of {LONGEST_PHOTO} pixels a side")
    if lines.shape != pixels.shape[:2]:
        raise AsciicamError(f"{photo.path} and its outlines differ in size")
    if np.median(lines) > DOUBTED:
        raise AsciicamError(f"the outlines of {photo.path} must be light lines on black")
    weights = np.interp(lines, [DOUBTED, TRUSTED], [0, 255]).astype(np.uint8)
    return Outlined(np.dstack([pixels, weights]), photo.faces, photo.collection)
