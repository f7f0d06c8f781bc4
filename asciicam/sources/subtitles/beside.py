"""Finding the subtitle files that belong to a video."""

import re
from pathlib import Path

EXTENSIONS = (".srt", ".vtt", ".ass", ".ssa", ".smi", ".sami", ".sub", ".mpl")  # in the order of preference
FOLDERS = ("subs", "sub", "subtitles")


def files_of(video: Path) -> list[Path]:
    """For film.mkv, such as film.srt and then film.en.srt; but not film.2.srt, if there is a film.2.mkv.

    Then come those in a Subs folder that are named likewise, or all if it is the only film, and those in Subs/film.
    """
    neighbours = _listed(video.parent)
    others = [path for path in neighbours if path.suffix == video.suffix and _differs(path, video)]
    prefix = _prefix(video)
    rivals = tuple(_prefix(path) for path in others if _prefix(path).startswith(prefix))

    def named_after_it(paths: list[Path]) -> list[Path]:
        return [path for path in paths if _prefix(path).startswith(prefix) and not _prefix(path).startswith(rivals)]

    found = _subtitles(named_after_it(neighbours))
    for folder in (path for path in neighbours if path.name.lower() in FOLDERS):
        within = _listed(folder)
        found += _subtitles(named_after_it(within) if others else within)
        found += _subtitles(_listed(folder / video.stem))
    return found


def _listed(folder: Path) -> list[Path]:
    try:
        return [path for path in folder.iterdir() if not path.name.startswith(".")]
    except OSError:
        return []


def _prefix(path: Path) -> str:
    return path.stem.casefold() + "."


def _differs(path: Path, video: Path) -> bool:
    """Whether it is another film, and not a short sample of this one."""
    return _prefix(path) != _prefix(video) and not re.search(r"\bsample$", path.stem, re.IGNORECASE)


def _subtitles(paths: list[Path]) -> list[Path]:
    """A .sub that has an .idx holds a DVD's pictures."""
    pictures = {path.with_suffix(".sub").name.lower() for path in paths if path.suffix.lower() == ".idx"}
    found = [path for path in paths if path.suffix.lower() in EXTENSIONS and path.name.lower() not in pictures]
    return sorted(found, key=lambda path: (path.name.count("."), EXTENSIONS.index(path.suffix.lower()), path.name))
