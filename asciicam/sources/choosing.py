"""Setting a source's tracks as the user asked. Their numbers count from 1."""

import os
from pathlib import Path
from typing import TypeAlias

from asciicam.errors import AsciicamError
from asciicam.sources.source import Notify, Source
from asciicam.sources.subtitles import external
from asciicam.sources.subtitles.subtitles import Subtitles
from asciicam.sources.tracks import check_track

Subs: TypeAlias = str | os.PathLike[str] | int  # a file, a track's number, "off" or "auto"


def choose_tracks(source: Source, path: str | None, subs: Subs, audio: int | None, notify: Notify) -> None:
    """`path` is the source's name, as it was given. A pipe's or a stream's own tracks wait for its first read."""
    subtitles = source.subtitles
    if path and path != "-" and not source.still and os.path.isfile(path):  # noqa: PTH113 - it may be a long URL
        subtitles.beside = [external.FileScript(found) for found in external.beside(Path(path))]
    if isinstance(subs, int):
        source.once_open(lambda: subtitles.choose(subs - 1))
    elif subs == "auto":
        source.once_open(lambda: _choose_default(subtitles, notify))
    elif subs != "off":
        _choose_file(subtitles, Path(subs))
    if audio is not None:
        source.sound_track = audio - 1
        source.once_open(lambda: check_track(source.name, "sound", audio - 1, source.sound_tracks))


def _choose_default(subtitles: Subtitles, notify: Notify) -> None:
    for script in [*subtitles.beside, *subtitles.inside]:
        if script.default and script.track.text:
            try:
                subtitles.choose(subtitles.scripts.index(script))
                return
            except AsciicamError as error:
                notify(str(error))


def _choose_file(subtitles: Subtitles, path: Path) -> None:
    named = external.FileScript(path)
    others = [script for script in subtitles.beside if getattr(script, "path", None) != named.path]
    subtitles.beside = [*others, named]
    subtitles.choose(len(subtitles.scripts) - 1)
