"""An output for each of several inputs, so that none replaces an input or another output."""

import itertools
import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from asciicam.errors import redact
from asciicam.options import NAME_FIELD
from asciicam.sources.io.local import status_of
from asciicam.sources.lists import Refused
from asciicam.sources.opening import URL

MAX_URL_NAME = 60  # characters, each of up to four of a name's 255 bytes
NAMELESS = "unnamed"


@dataclass(frozen=True)
class Job:
    input: str
    output: Path
    numbered: bool = False  # its own name was taken by an earlier input
    is_input: bool = False  # so it must not be written


def plan(inputs: list[str], template: Path) -> list[Job]:
    """Later inputs of one name get -2, -3 and so on. An input that is named twice gets one job."""

    def output(name: str) -> Path:
        return Path(str(template).replace(NAME_FIELD, name))

    unique: dict[tuple[str, str], str] = {}
    for each in inputs:
        unique.setdefault((name_of(each), each.reason if isinstance(each, Refused) else os.path.realpath(each)), each)
    protected = {identity for each in inputs for identity in _identities(each)}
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


def name_of(source: str) -> str:
    """Without its folder and extension. It can lead to no other folder, and holds no secret of a URL."""
    if source == "-":
        return "stdin"
    if URL.match(source.strip()) and not os.path.lexists(source):
        host, _, path = redact(source.strip()).partition("://")[2].partition("/")
        stem = PurePosixPath(unquote(path)).stem or host
        return re.sub(r"[^\w.-]+", "_", stem)[:MAX_URL_NAME].strip(".-") or NAMELESS
    stem = Path(source).stem
    return stem if stem.strip(". ") else NAMELESS


def _spelling(path: Path) -> str:
    """The same for any two paths that some file system takes for one: by links, case or accents."""
    return unicodedata.normalize("NFD", os.path.realpath(path)).casefold()


def _identities(path: str | Path) -> set[object]:
    """Its place, since an input may not be there yet, and its number, which its other names share."""
    identities: set[object] = {os.path.realpath(path)}
    with suppress(OSError):
        status = status_of(path)
        if status.st_ino:  # some network drives number nothing
            identities.add((status.st_dev, status.st_ino))
    return identities
