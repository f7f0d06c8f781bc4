"""From the names on a command line to single inputs: folders and .m3u lists are opened up."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from asciicam.errors import AsciicamError, printable, safe_to_show
from asciicam.sources.encoding import decoded, lines
from asciicam.sources.inputs import FileInput, Input, RefusedInput, named
from asciicam.sources.io.local import ELSEWHERE

LISTS = (".m3u", ".m3u8")
HLS_TAG = "#EXT-X-"
MAX_LIST_BYTES = 64_000_000
MAX_INPUTS = 100_000  # from one name
PICTURES = (
    "apng avif avifs bmp dds dpx exr gif heic heif hif ico j2k jfif jp2 jpe jpeg jpg pbm pcx pgm png pnm ppm psd qoi "
    "ras sgi svg svgz tga tif tiff webp"
)
VIDEOS = (
    "264 265 3g2 3gp asf avi divx dv f4v flv h264 h265 hevc ivf m2t m2ts m2v m4v mjpeg mjpg mkv mov mp4 mpeg mpg mts "
    "mxf nut ogv qt rm rmvb ts vob webm wmv y4m"
)
MEDIA = {f".{extension}" for extension in f"{PICTURES} {VIDEOS}".split()}
FILE_URL = re.compile(r"file:(?://localhost(?=/)|//(?=/))?(?:/(?=[a-z]:))?", re.IGNORECASE)


def expand(names: list[str]) -> tuple[list[Input], list[Path]]:
    """The inputs in the order of playing, and the lists that were read. Raises AsciicamError if none could play."""
    lists: list[Path] = []
    inputs = [each for name in names for each in _expanded(name, lists)]
    refusals = [each for each in inputs if isinstance(each, RefusedInput)]
    if refusals and len(refusals) == len(inputs):
        raise AsciicamError(refusals[0].reason)
    return inputs, lists


def _expanded(name: str, lists: list[Path]) -> list[Input]:
    inputs: list[Input] = []
    opened: set[Path] = set()  # a list may include itself
    waiting = [named(name)]
    while waiting:
        each = waiting.pop()
        if not isinstance(each, FileInput):
            inputs.append(each)
        elif os.path.isdir(each.name):  # noqa: PTH112 - a Path would raise for an overlong name
            inputs += _media_in(each.name)
        elif not each.name.lower().endswith(LISTS) or not os.path.isfile(each.name):  # noqa: PTH113
            inputs.append(each)
        elif (real := Path(each.name).resolve()) not in opened:
            entries = _entries(each.name)
            if entries is None:
                inputs.append(each)
            else:
                opened.add(real)
                waiting += reversed(entries)
        if len(inputs) + len(waiting) > MAX_INPUTS:
            return [_refused(name, f"is over the limit of {MAX_INPUTS:,} inputs")]
    lists += opened
    return inputs or [_refused(name, "is a list that names no video or picture")]


def _media_in(folder: str) -> list[Input]:
    try:
        with os.scandir(folder) as entries:
            found = [entry for entry in entries if _is_media(entry.name) and entry.is_file()]
    except OSError as error:
        return [_refused(folder, f"cannot be read: {error.strerror}")]
    found.sort(key=lambda entry: (_natural(entry.name), entry.name))
    inputs: list[Input] = [FileInput(entry.path) for entry in found]
    return inputs or [_refused(folder, "is a folder with no video or picture in it")]


def _is_media(name: str) -> bool:
    return not name.startswith(".") and Path(name).suffix.lower() in MEDIA


def _natural(name: str) -> list[int | str]:
    """As file managers sort: 2 before 10, whatever the case."""
    parts = re.split(r"([0-9]+)", Path(name).stem.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]


def _entries(name: str) -> list[Input] | None:
    """None for what is one source: an HLS playlist, or no text at all."""
    try:
        with open(name, "rb") as file:
            data = file.read(MAX_LIST_BYTES + 1)
    except OSError:
        return None  # opening it will say why
    text = decoded(data, errors="surrogateescape")
    if HLS_TAG in text or "\0" in text:
        return None
    if len(data) > MAX_LIST_BYTES:
        return [_refused(name, f"is over the limit of {MAX_LIST_BYTES // 1_000_000} MB for a list")]
    references = [line for line in map(str.strip, lines(text)) if line and not line.startswith("#")]
    return [_entry(name, reference) for reference in references[: MAX_INPUTS + 1]]


def _entry(name: str, reference: str) -> Input:
    """Like any local playlist, a list cannot open the network. Nor can it open a pipe or a device."""
    folder = Path(name).parent.absolute()
    if scheme := FILE_URL.match(reference):
        reference = unquote(reference[scheme.end() :], errors="surrogateescape")
    # A list that is itself on a share may name its neighbours.
    if ELSEWHERE.match(reference) and not Path(reference).is_relative_to(folder):
        address = safe_to_show(reference)
        return _refused(name, f"names {address}, which a local list may not open; name that URL on the command line")
    paths = [str(folder / spelling) for spelling in _spellings(reference)]
    path = next(filter(os.path.exists, paths), None)
    if path is None:
        is_utf8 = not re.search("[\udc80-\udcff]", reference)
        cause = "check the path" if is_utf8 else "the list is not UTF-8, so save it as that"
        return _refused(name, f"names {printable(reference)}, which is not there; {cause}")
    if not (Path(path).is_file() or Path(path).is_dir()):
        return _refused(name, f"names {printable(reference)}, which is not a file")
    return FileInput(path)


def _spellings(reference: str) -> Iterator[str]:
    """As it is, as Windows writes it, and as VLC does."""
    yield reference
    yield reference.replace("\\", "/")
    if not ELSEWHERE.match(unquoted := unquote(reference)):
        yield unquoted


def _refused(name: str, problem: str) -> Input:
    return RefusedInput(name, f"{printable(name)} {problem}")
