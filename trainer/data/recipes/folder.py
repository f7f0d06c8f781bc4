"""A folder with one subfolder of pictures for each class, as Chars74K is laid out."""

from pathlib import Path

import numpy as np

from asciicam.arrays import Array
from asciicam.errors import AsciicamError
from asciicam.image import scale
from trainer.data import characters, pictures
from trainer.data.dataset import Dataset, Description, Examples
from trainer.parallel import on_all_cores

SIDE = 32


def build(root: Path, seed: int) -> Dataset:
    folders = sorted(path for path in root.glob("[!._]*") if path.is_dir())
    if len(folders) < 2:
        raise AsciicamError(f"{root} needs a subfolder of pictures for each class, and at least two classes")
    by_class = on_all_cores(_load_class, folders, "Reading pictures")
    parts = (Examples(tiles, np.full(len(tiles), label)) for label, tiles in enumerate(by_class))
    return Dataset.write(Description("folder", [folder.name for folder in folders], (SIDE, SIDE), seed), parts)


def tile(grey: Array, shape: tuple[int, ...] = (SIDE, SIDE)) -> Array:
    return scale(characters.light_on_dark(grey), (shape[1], shape[0]))


def _load_class(folder: Path) -> Array:
    return np.array([tile(pictures.load_grey(path)) for path in pictures.pictures_in(folder)])
