"""From the names on a command line to single inputs: folders and .m3u lists are expanded.

A list by URL is known only by its content, so it is expanded when its turn comes.
"""

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

from asciicam.errors import AsciicamError, printable, safe_to_show
from asciicam.sources import probe
from asciicam.sources.encoding import decoded, unicode_text
from asciicam.sources.inputs import FileInput, Input, RefusedInput, UrlInput, named
from asciicam.sources.io.content import Content
from asciicam.sources.io.local import ELSEWHERE
from asciicam.sources.io.paths import MAX_PATH, PathFinder

LISTS = (".m3u", ".m3u8")
# Lists of channels borrow some of HLS's other tags.
HLS_TAG = re.compile(rb"#EXT-X-(TARGETDURATION|MEDIA-SEQUENCE|STREAM-INF|I-FRAME|ENDLIST|KEY|MAP|BYTERANGE)")
LIST_START = re.compile(r"\s*(#EXT|https?://|rtsps?://)", re.IGNORECASE)
BINARY = re.compile(r"[\0-\x08]")
ENTRY = re.compile(r"(?:\s+|#[^\r\n]*)*+(?P<reference>[^\r\n]*)")  # with the blank lines and comments before it
MAX_LIST_BYTES = 64_000_000
MAX_INPUTS = 100_000  # from one name
MAX_NESTING = 4  # of lists by URL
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


@dataclass
class ListedUrl(UrlInput):
    lists: tuple[str, ...]  # the URLs that led to it


class ListByUrl(AsciicamError):
    """It is refused where only one source will do. Elsewhere its entries take its place."""

    def __init__(self, name: str, entries: list[Input]) -> None:
        super().__init__(f"{name} is a list of videos; name the URL of one of them")
        self.entries = entries


def check_not_list(input: UrlInput, content: Content, head: bytes) -> None:
    """Raises ListByUrl. Of a video, nothing is read beyond its `head`."""
    text = unicode_text(head, "replace")
    named_so = urlsplit(content.address).path.lower().endswith(LISTS) and not text.lstrip().startswith("<")
    if BINARY.search(text) or not (named_so or LIST_START.match(text)):
        return
    data = probe.whole_text(content)
    if HLS_TAG.search(data):
        return
    lists = (*input.lists, input.name) if isinstance(input, ListedUrl) else (input.name,)
    if len(lists) > MAX_NESTING:
        raise AsciicamError(f"{content.name} is over the limit of {MAX_NESTING} lists inside each other")
    urls = (_url_of(reference, content.address, input.name) for reference in _references(data))
    entries: list[Input] = [ListedUrl(url, lists) for url in urls if url not in lists]
    if len(entries) > MAX_INPUTS:
        raise AsciicamError(f"{content.name} is over the limit of {MAX_INPUTS:,} inputs")
    if not entries:
        raise AsciicamError(f"{content.name} is a list that names no video or picture")
    raise ListByUrl(content.name, entries)


def check_not_local_list(name: str) -> None:
    """For where only one source will do. Elsewhere `expand` has put a list's entries in its place."""
    if _is_named_as_list(name) and _entries(name) is not None:
        raise AsciicamError(f"{safe_to_show(name)} is a list of videos; name one of them")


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
        elif os.path.isdir(each.name):  # noqa: PTH112 - a Path would take an empty name for this folder
            inputs += _media_in(each.name)
        elif not _is_named_as_list(each.name):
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


def _is_named_as_list(name: str) -> bool:
    return name.lower().endswith(LISTS) and Path(name).is_file()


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
            data = file.read(min(os.fstat(file.fileno()).st_size, MAX_LIST_BYTES + 1))
    except OSError:
        return None  # opening it will say why
    if HLS_TAG.search(data) or BINARY.search(unicode_text(data[: probe.MARKUP_BYTES], "replace")):
        return None
    if len(data) > MAX_LIST_BYTES:
        return [_refused(name, f"is over the limit of {MAX_LIST_BYTES // 1_000_000} MB for a list")]
    finder = PathFinder(Path(name).parent.absolute(), sure_of_accents="\ufffd" not in unicode_text(data, "replace"))
    return [_entry(name, reference, finder) for reference in _references(data)]


def _references(data: bytes) -> list[str]:
    """At most one more than the limit."""
    found = filter(None, (entry["reference"] for entry in ENTRY.finditer(decoded(data))))
    return [reference.rstrip() for reference in islice(found, MAX_INPUTS + 1)]


def _url_of(reference: str, base: str, list_url: str) -> str:
    """The list's password serves for what is on its own host."""
    with suppress(ValueError):  # opening it will say that it is malformed
        url = urlsplit(urljoin(base, reference))
        own = urlsplit(list_url)
        if (url.scheme, url.netloc) == (own.scheme, own.netloc.rpartition("@")[2]):
            url = url._replace(netloc=own.netloc)
        return url.geturl()
    return reference


def _entry(name: str, reference: str, finder: PathFinder) -> Input:
    """Like any local playlist, a list cannot open the network. Nor can it open a pipe or a device."""
    if scheme := FILE_URL.match(reference):
        reference = unquote(reference[scheme.end() :], errors="surrogateescape")
    # A list that is itself on a share may name its neighbours.
    if ELSEWHERE.match(reference) and not Path(reference).is_relative_to(finder.folder):
        address = safe_to_show(reference[:MAX_PATH])
        return _refused(
            name, f"names {address}, which a local list may not open; give that URL, or the list's own, instead"
        )
    match finder.find(reference):
        case [path] if path.is_file() or path.is_dir():
            return FileInput(str(path))
        case [_]:
            problem = "is not a file"
        case []:
            problem = "is not there; check the path" + ("" if reference.isascii() else ", or save the list as UTF-8")
        case _:
            problem = "fits several files that differ only in case or accents; spell it as one of them"
    return _refused(name, f"names {printable(reference[:MAX_PATH])}, which {problem}")


def _refused(name: str, problem: str) -> Input:
    return RefusedInput(name, f"{printable(name)} {problem}")
