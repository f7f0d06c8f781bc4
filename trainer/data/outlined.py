"""The line finder's data sets: whole pictures with their lines, in one flat file that is read through a memory map."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from asciicam.arrays import Array
from asciicam.errors import AsciicamError
from trainer import storage
from trainer.data.dataset import RECORD, UNSEEN_GROUPS, Description

SCENES = 0  # the collection of generated pictures; each folder of photos is another


class Outlined(NamedTuple):
    pixels: Array  # uint8, (height, width, 4): red, green, blue and the lines
    faces: list[list[int]]  # x, y, width, height
    collection: int


@dataclass(frozen=True, eq=False)
class OutlinedSet:
    folder: Path
    about: Description

    @classmethod
    def write(cls, about: Description, pictures: Iterable[Outlined]) -> OutlinedSet:
        """Store a new data set. Its record is written last, so an interrupted one is never picked up."""
        folder = storage.new_folder("outlined")
        index = []
        with (folder / "pictures.bin").open("wb") as file:
            for pixels, faces, collection in pictures:
                pixels.tofile(file)
                index.append({"shape": pixels.shape, "faces": faces, "collection": collection})
        (folder / "pictures.json").write_text(json.dumps(index), encoding="utf-8")
        storage.write_record(folder / RECORD, asdict(about))
        return cls(folder, about)

    @cached_property
    def pictures(self) -> list[Outlined]:
        pictures = []
        with storage.reading(self.folder):
            unread = np.asarray(np.memmap(self.folder / "pictures.bin", np.uint8, "r"))
            for entry in json.loads((self.folder / "pictures.json").read_text(encoding="utf-8")):
                pixels, unread = np.split(unread, [np.prod(entry["shape"])])
                pictures.append(Outlined(pixels.reshape(entry["shape"]), entry["faces"], entry["collection"]))
        if len(pictures) < 2:
            raise AsciicamError(f"{self.folder} needs two pictures, to train on one and validate on the other")
        return pictures

    @cached_property
    def training(self) -> list[Outlined]:
        return [picture for number, picture in enumerate(self.pictures) if number % UNSEEN_GROUPS]

    @cached_property
    def validation(self) -> list[Outlined]:
        """In random order."""
        held_out = self.pictures[::UNSEEN_GROUPS]
        return [held_out[index] for index in np.random.default_rng(self.about.seed).permutation(len(held_out))]
