"""Data sets on disk: flat files of fixed-size records, read through memory maps."""

import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from rich.console import Console
from rich.progress import track

from asciicam.arrays import Array
from asciicam.errors import AsciicamError
from trainer import storage

RECORD = "dataset.json"
FINDER = "finder"  # the recipe whose data sets hold whole pictures in place of tiles, and the network that they teach
BATCH = 256
VALIDATION_SHARE = 0.2
UNSEEN_GROUPS = 20  # one group in this many is kept out of both training and validation


class Examples(NamedTuple):
    """Tiles with one origin, such as a font or a scene."""

    tiles: Array  # uint8, (count, height, width)
    labels: Array  # class indices
    group: str = ""  # such as the font's family
    costs: Array | None = None  # (count, classes): how much worse than the label each class would be


class Split(NamedTuple):
    train: Array
    validation: Array
    unseen: Array  # whole groups


@dataclass
class Description:
    recipe: str
    classes: list[str]
    shape: tuple[int, ...]  # of a tile: height, width
    seed: int
    binary: bool = False  # tiles hold only 0 and 255, and are stored as bits
    drawing: dict[str, str] | None = None  # ONNX metadata for a network trained on it, if that can draw
    counts: dict[str, int] = field(default_factory=dict)  # what was used and what was skipped

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Description:
        return replace(cls(**record), shape=tuple(record["shape"]))


@dataclass(frozen=True, eq=False)
class Dataset:
    folder: Path
    about: Description
    training_size: int | None = None  # to train on only so many

    @classmethod
    def open(cls, folder: Path) -> Dataset:
        record = storage.read_record(folder / RECORD)
        with storage.reading(folder / RECORD):
            return cls(folder, Description.from_record(record))

    @classmethod
    def all(cls) -> Iterator[Dataset]:
        """Newest first."""
        return map(cls.open, storage.newest_first(RECORD))

    @classmethod
    def newest(cls) -> Dataset:
        for dataset in cls.all():
            return dataset
        raise AsciicamError(f"no data set under {storage.RUNS}/: run `python -m trainer dataset` first")

    @classmethod
    def write(cls, about: Description, parts: Iterable[Examples]) -> Dataset:
        """Store a new data set. Its record is written last, so an interrupted one is never picked up."""
        folder = storage.new_folder(about.recipe)
        with ExitStack() as stack:
            names = ("tiles", "labels", "groups", "costs")
            files = {name: stack.enter_context((folder / f"{name}.bin").open("wb")) for name in names}
            for tiles, labels, group, costs in parts:
                pixels = tiles.reshape(len(tiles), np.prod(about.shape))
                group_id = zlib.crc32(f"{about.seed} {group}".encode())
                (np.packbits(pixels, axis=1) if about.binary else pixels).tofile(files["tiles"])
                labels.astype("<i2").tofile(files["labels"])
                np.full(len(tiles), group_id, "<i8").tofile(files["groups"])
                if costs is not None:
                    costs.astype("<f2").tofile(files["costs"])
        if not (folder / "labels.bin").stat().st_size:
            raise AsciicamError(f"found nothing to build the {about.recipe} data set from: {about.counts}")
        storage.write_record(folder / RECORD, asdict(about))
        return cls(folder, about)

    def check_teaches(self, finding_lines: bool) -> None:
        """That it is whole, and of use to the finder or else to the networks that name tiles."""
        if (self.about.recipe == FINDER) != finding_lines:
            learner = "the line finder" if finding_lines else "a network that names tiles"
            raise AsciicamError(f"{self.folder} was made by the {self.about.recipe} recipe, of no use to {learner}")
        if not finding_lines:
            with storage.reading(self.folder):
                self._check_files()

    def _check_files(self) -> None:
        pixels = int(np.prod(self.about.shape))
        record_bytes = {"tiles": -(-pixels // 8) if self.about.binary else pixels, "groups": 8}
        if self.costs is not None:
            record_bytes["costs"] = 2 * len(self.about.classes)
        for name, size in record_bytes.items():
            if (self.folder / f"{name}.bin").stat().st_size != size * len(self):
                raise ValueError(f"{name}.bin does not hold one record for each of the {len(self):,} labels")
        if not len(self) or self.labels.min() < 0 or self.labels.max() >= len(self.about.classes):
            raise ValueError("labels.bin is empty, or names a class that is not listed")

    def __len__(self) -> int:
        return len(self.labels)

    @cached_property
    def labels(self) -> Array:
        return np.fromfile(self.folder / "labels.bin", "<i2")

    @cached_property
    def costs(self) -> Array | None:
        return self._map("costs", "<f2") if (self.folder / "costs.bin").stat().st_size else None

    def tiles(self, indices: Array) -> Array:
        pixels = self._pixels[indices]
        if self.about.binary:
            pixels = np.unpackbits(pixels, axis=1, count=int(np.prod(self.about.shape))) * np.uint8(255)
        return pixels.reshape(-1, *self.about.shape)

    def apply(self, function: Callable[[Array], Array], indices: Array, progress: str | None = None) -> Array:
        """Call a function on those tiles, a batch at a time. `progress` is the title of a bar, if one is wanted."""
        starts: Iterable[int] = range(0, len(indices), BATCH)
        if progress:
            starts = track(starts, progress, console=Console(stderr=True), transient=True)
        return np.concatenate([function(self.tiles(indices[start : start + BATCH])) for start in starts])

    @cached_property
    def split(self) -> Split:
        """Hold out a few whole groups, then cut the rest 80/20 at random. Each part is in random order."""
        groups = np.fromfile(self.folder / "groups.bin", "<i8")
        order = np.random.default_rng(self.about.seed).permutation(len(self))
        unseen = (groups[order] % UNSEEN_GROUPS == 0) & (groups.min() != groups.max())
        validation, train = np.split(order[~unseen], [max(1, round((~unseen).sum() * VALIDATION_SHARE))])
        return Split(train[: self.training_size], validation, order[unseen])

    @cached_property
    def _pixels(self) -> Array:
        return self._map("tiles", np.uint8)

    def _map(self, name: str, dtype: Any) -> Array:
        return np.asarray(np.memmap(self.folder / f"{name}.bin", dtype, "r")).reshape(len(self), -1)
