"""Finding the files that a list names, when it was written on another system."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from asciicam.sources.io.local import ELSEWHERE

ROOT = re.compile(r"(?:[a-z]:)?/", re.IGNORECASE)
MAX_PATH = 4096  # characters


class PathFinder:
    def __init__(self, folder: Path, sure_of_accents: bool) -> None:
        """A list in a code page may hold too few accented letters to tell which they are."""
        self.folder = folder
        self._folds: list[Callable[[str], str]] = [_folded] if sure_of_accents else [_folded, _without_accents]
        self._listings: dict[tuple[Path, object], dict[str, list[Path]]] = {}  # a folder's files, by folded name

    def find(self, reference: str) -> list[Path]:
        """More than one if they differ only in what Windows and macOS ignore, and none is spelled just so."""
        if len(reference) > MAX_PATH:
            return []
        if (path := self.folder / reference).exists():
            return [path]
        # As Windows writes it, and as VLC does.
        for spelling in dict.fromkeys(each.replace("\\", "/") for each in (reference, unquote(reference))):
            if not ELSEWHERE.match(spelling) and (found := self._locate(spelling)):
                return found
        return []

    def _locate(self, spelling: str) -> list[Path]:
        path = self.folder / spelling
        if found := self._walk(Path(path.anchor), path.parts[1:]):
            return found
        if ROOT.match(spelling):  # the list may have been copied along with its files
            names = spelling.split("/")
            for first in range(1, len(names)):
                if found := self._walk(self.folder, tuple(names[first:])):
                    return found
        return []

    def _walk(self, folder: Path, names: tuple[str, ...]) -> list[Path]:
        found = [folder]
        for name in names:
            found = list(dict.fromkeys(match for each in found for match in self._matches(each, name)))
            if not found:
                break
        return found

    def _matches(self, folder: Path, name: str) -> list[Path]:
        if name == "..":
            return [Path(os.path.realpath(folder)).parent]
        if (folder / name).exists():
            return [folder / name]
        return next(filter(None, (self._listing(folder, fold).get(fold(name)) for fold in self._folds)), [])

    def _listing(self, folder: Path, fold: Callable[[str], str]) -> dict[str, list[Path]]:
        if (folder, fold) not in self._listings:
            listing = self._listings[folder, fold] = defaultdict(list)
            with suppress(OSError, ValueError):
                for path in folder.iterdir():
                    listing[fold(path.name)].append(path)
        return self._listings[folder, fold]


def _folded(name: str) -> str:
    """Unicode's caseless match. macOS also stores a letter and its accent apart."""
    return unicodedata.normalize("NFD", unicodedata.normalize("NFD", name).casefold())


def _without_accents(name: str) -> str:
    """With a blank for each letter that is not ASCII, unless it is in another script."""
    blanked = unicodedata.normalize("NFC", name).encode("ascii", "replace").decode().lower()
    stem = blanked.rpartition(".")[0] or blanked
    is_latin = sum(map(str.isalpha, stem)) > stem.count("?") and "???" not in stem
    return blanked if is_latin else name
