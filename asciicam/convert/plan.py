"""An output for each of several inputs, so that none replaces an input or another output."""

import itertools
import os
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from asciicam.options import NAME_FIELD
from asciicam.sources.inputs import File, FileInput, Input


@dataclass(frozen=True)
class Job:
    input: Input
    output: Path
    numbered: bool = False  # its own name was taken by an earlier input
    is_input: bool = False  # so it must not be written


def plan(inputs: Sequence[Input], template: Path) -> list[Job]:
    """Later inputs of one name get -2, -3 and so on. An input that is named twice gets one job."""

    def output(name: str) -> Path:
        return Path(str(template).replace(NAME_FIELD, name))

    unique: dict[tuple[str, str], Input] = {}
    for each in inputs:
        origin = os.path.realpath(each.name) if isinstance(each, FileInput) else repr(each)
        unique.setdefault((each.stem, origin), each)
    protected = {identity for each in inputs if each.file is not None for identity in _identities(each.file)}
    # Nor may a number take the name that a later input has by right.
    reserved = protected | {_spelling(output(name)) for name, _ in unique}
    taken: set[str] = set()
    numbers: dict[str, Iterator[int]] = defaultdict(lambda: itertools.count(2))

    def is_free(path: Path) -> bool:
        return reserved.isdisjoint(_identities(path)) and _spelling(path) not in taken

    jobs = []
    for (name, _), each in unique.items():
        job = Job(each, output(name), is_input=not protected.isdisjoint(_identities(output(name))))
        if not job.is_input and (spelling := _spelling(job.output)) in taken:
            candidates = (output(f"{name}-{number}") for number in numbers[spelling])
            job = Job(each, next(filter(is_free, candidates)), numbered=True)
        taken.add(_spelling(job.output))
        jobs.append(job)
    return jobs


def _spelling(path: Path) -> str:
    """The same for any two paths that some file system takes for one: by links, case or accents."""
    return unicodedata.normalize("NFD", os.path.realpath(path)).casefold()


def _identities(file: File) -> set[object]:
    """Its place, since an input may not be there yet, and its number, which its other names share."""
    identities: set[object] = {os.path.realpath(file)} if isinstance(file, Path) else set()
    with suppress(OSError):
        status = os.stat(file)
        if status.st_ino:  # some network drives number nothing
            identities.add((status.st_dev, status.st_ino))
    return identities
