"""Reading a subtitle file."""

import io
import re
import stat
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from asciicam.errors import AsciicamError, printable
from asciicam.sources.encoding import decoded
from asciicam.sources.subtitles import markup, subrip
from asciicam.sources.subtitles.cues import MAX_CUES, Cue, Script
from asciicam.sources.tracks import Track

MAX_BYTES = 32_000_000
FORMATS = "SubRip, WebVTT, ASS, SAMI, MicroDVD, MPL2 or SubViewer"
# What begins a cue, under the name of FFmpeg's reader. Its own guess fails on a file that is short or begins oddly.
CUE_MARK = re.compile(
    r"""\d[^\w\n]{0,8}>[ ]?\d++:  # SubRip and WebVTT, which are not left to FFmpeg
      | (?P<sami><sync\s)
      | ^[ \t]*+(?: (?P<ass>dialogue:)
                  | (?P<microdvd>\{\d++\}\{\d*+\})
                  | (?P<mpl2>\[\d++\]\[\d*+\])
                  | (?P<subviewer>\d++:\d++:\d++\.\d++,\d++:) )""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
LINE = re.compile(rf"(\S.{{0,{markup.MAX_MARKED_CHARACTERS}}}).*")


class FileScript(Script):
    """It is read when it is first chosen. MicroDVD counts in frames, at `frame_rate` unless it states its own."""

    def __init__(self, path: Path, video_stem: str = "", frame_rate: float | None = None) -> None:
        own_words = path.stem.casefold().removeprefix(video_stem.casefold())
        super().__init__(Track(printable(path.name)), default=True, description=own_words)
        self.path = path.absolute()
        self._frame_rate = frame_rate
        self._loaded = False

    def load(self) -> None:
        if self._loaded:
            return
        name = self.track.label
        text = _text(self.path, name)
        first = CUE_MARK.search(text)
        reader = first.lastgroup if first else None
        cues = _within_limit(self._demuxed(text, reader) if reader else subrip.read(text), name)
        if not cues:
            raise AsciicamError(f"{name} holds no subtitles in {FORMATS}; name another file")
        for cue in cues:
            self.add(cue)
        self._loaded = True

    def _demuxed(self, text: str, reader: str) -> Iterator[Cue]:
        import av

        from asciicam.sources.subtitles.packets import cue_of

        _within_limit(CUE_MARK.finditer(text), self.track.label)  # FFmpeg holds them all before it gives the first
        tidied = io.BytesIO()
        tidied.writelines(f"{line[1].rstrip()}\n".encode() for line in LINE.finditer(text))
        tidied.seek(0)
        options = {"subfps": str(self._frame_rate)} if self._frame_rate and reader == "microdvd" else {}
        try:
            with av.open(tidied, "r", format=reader, container_options=options) as container:
                yield from filter(None, map(cue_of, container.demux()))
        except av.FFmpegError:
            raise AsciicamError(f"{self.track.label} is too damaged to read as subtitles; try another copy") from None


def _within_limit[Item](cues: Iterator[Item], name: str) -> list[Item]:
    taken = list(islice(cues, MAX_CUES + 1))
    if len(taken) > MAX_CUES:
        raise AsciicamError(f"{name} is over the limit of {MAX_CUES:,} subtitles")
    return taken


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
    text = decoded(data).replace("\ufeff", "").replace("\0", "").strip()
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
