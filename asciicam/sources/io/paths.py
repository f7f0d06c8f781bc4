"""Finding the files that a list names, when it was written on another system."""

import os
import re
import unicodedata
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from asciicam.sources.io.local import ELSEWHERE

ROOT = re.compile(r"(?:[a-z]:)?/", re.IGNORECASE)
MAX_PATH = 4096  # characters


class PathFinder:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._listings: dict[Path, dict[str, list[str]]] = {}  # each folder's names, by their folded form

    def find(self, reference: str) -> list[Path]:
        """More than one if they differ only in what Windows and macOS ignore, and none is spelled just so."""
        if len(reference) > MAX_PATH:
            return []
        if os.path.exists(path := self.folder / reference):  # noqa: PTH110 - a Path would raise for an overlong name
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
        if os.path.exists(folder / name):  # noqa: PTH110
            return [folder / name]
        if folder not in self._listings:
            self._listings[folder] = defaultdict(list)
            with suppress(OSError, ValueError):
                for path in folder.iterdir():
                    self._listings[folder][_folded(path.name)].append(path.name)
        return [folder / match for match in self._listings[folder].get(_folded(name), [])]


def _folded(name: str) -> str:
    """Unicode's caseless match. macOS also stores a letter and its accent apart."""
    return unicodedata.normalize("NFD", unicodedata.normalize("NFD", name).casefold())
