"""Subtitle files: finding those beside a video, and reading one."""

import io
import math
import os
import re
import stat
from collections.abc import Iterator
from itertools import chain, islice, pairwise
from pathlib import Path

from asciicam.errors import AsciicamError, printable
from asciicam.options import clock_seconds
from asciicam.sources.encoding import decoded, lines
from asciicam.sources.subtitles import markup
from asciicam.sources.subtitles.cues import MAX_CUES, MAX_SHOWN_CHARACTERS, Cue, Script
from asciicam.sources.tracks import Track

EXTENSIONS = (".srt", ".vtt", ".ass", ".ssa")  # in the order of preference
MAX_BYTES = 32_000_000
# FFmpeg's readers, by what marks their files. Its own guess fails on a SubRip file that begins oddly.
READERS = {
    "ass": re.compile(r"^\[(Script Info|Events)\]", re.MULTILINE | re.IGNORECASE),
    "srt": re.compile("-->"),
}

STAMP = r"((?:\d{1,9}:)?\d\d?:\d\d?(?:[.,]\d{1,9})?)"
TIMING = re.compile(rf"[ \t]*{STAMP}[ \t]*-->[ \t]*{STAMP}")
HEADING = re.compile(r"^[ \t]*-?\d[\d:.,]*[ \t]*-->.*", re.MULTILINE)  # meant as a timing, if perhaps a bad one
BLANK_LINE = re.compile(r"\n[ \t]*\n")
COMMENT = re.compile(r"\n[ \t]+\nNOTE\s")


class FileScript(Script):
    """It is read when it is first chosen."""

    def __init__(self, path: Path) -> None:
        super().__init__(Track(printable(path.name)), default=True)
        self.path = path.absolute()
        self._loaded = False

    def load(self) -> None:
        if self._loaded:
            return
        name = self.track.label
        cues = list(islice(_cues(_text(self.path, name), name), MAX_CUES + 1))
        if len(cues) > MAX_CUES:
            raise AsciicamError(f"{name} is over the limit of {MAX_CUES:,} subtitles")
        if not cues:
            raise AsciicamError(f"{name} holds no subtitles in SubRip, WebVTT or ASS; name another file")
        for cue in cues:
            self.add(cue)
        self._loaded = True


def beside(video: Path) -> list[Path]:
    """For film.mkv, such as film.srt and then film.en.srt; but not film.2.srt, if there is a film.2.mkv."""
    prefix = video.stem.casefold() + "."
    try:
        names = [name for name in os.listdir(video.parent) if name.casefold().startswith(prefix)]  # noqa: PTH208
    except OSError:
        return []
    paths = [video.parent / name for name in names]
    rivals = tuple(f"{path.stem}." for path in paths if path.suffix == video.suffix and path.stem != video.stem)
    found = [path for path in paths if path.suffix.lower() in EXTENSIONS and not path.name.startswith(rivals)]
    return sorted(found, key=lambda path: (path.name.count("."), EXTENSIONS.index(path.suffix.lower()), path.name))


def _text(path: Path, name: str) -> str:
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise AsciicamError(f"{name} is not a file; name an .srt, .vtt or .ass file")
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise AsciicamError(f"cannot open {name}: {error.strerror}; check the path") from None
    if len(data) > MAX_BYTES:
        raise AsciicamError(f"{name} is over the limit of {MAX_BYTES // 1_000_000} MB for subtitles")
    # Files that were joined keep their byte order marks, and FFmpeg would stop at a NUL.
    text = decoded(data).replace("\ufeff", "").replace("\0", "")
    return "\n".join(lines(text.strip()))


def _cues(text: str, name: str) -> Iterator[Cue]:
    if text.startswith("WEBVTT"):
        return _webvtt_cues(text)
    return _demuxed("".join(line.strip() + "\n" for line in lines(text)), name)


def _demuxed(text: str, name: str) -> Iterator[Cue]:
    import av

    from asciicam.sources.subtitles.packets import cue_of

    reader = next((reader for reader, mark in READERS.items() if mark.search(text)), None)
    if reader is None:
        return
    try:
        with av.open(io.BytesIO(text.encode()), "r", format=reader) as container:
            yield from filter(None, map(cue_of, container.demux()))
    except av.FFmpegError:
        raise AsciicamError(f"{name} is too damaged to read as subtitles; try another copy") from None


def _webvtt_cues(text: str) -> Iterator[Cue]:
    """One with a bad timing is left out. FFmpeg would give up there, and say nothing."""
    text += "\n\n"
    for heading, following in pairwise(chain(HEADING.finditer(text), [None])):
        if heading and (timing := TIMING.match(heading[0])):
            start, end = (clock_seconds(stamp.replace(",", ".")) for stamp in timing.groups())
            words = markup.from_tagged(_payload(text[heading.end() : following.start() if following else None]))
            yield Cue(start, end if end > start else math.inf, words[:MAX_SHOWN_CHARACTERS])


def _payload(between_timings: str) -> str:
    """An empty line ends it. A line of spaces, as in YouTube's captions, does so only where there is no empty one."""
    payload, empty_line, _ = between_timings.partition("\n\n")
    return (COMMENT if empty_line else BLANK_LINE).split(payload, 1)[0]
