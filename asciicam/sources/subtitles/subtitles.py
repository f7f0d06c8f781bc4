"""A source's subtitle tracks, and the one that is on."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import TypeGuard

from asciicam.errors import AsciicamError, Notify
from asciicam.options import StrPath
from asciicam.sources.subtitles import languages
from asciicam.sources.subtitles.beside import files_of
from asciicam.sources.subtitles.cues import Script
from asciicam.sources.subtitles.external import FileScript
from asciicam.sources.subtitles.languages import Language
from asciicam.sources.tracks import Track, check_track, listed

type Subs = StrPath | int  # a file, a language, a track's number, "off" or "auto"

FORCED = re.compile("forced|signs", re.IGNORECASE)


class Subtitles:
    def __init__(self, name: str) -> None:
        self.inside: Sequence[Script] = ()  # the video's own
        self.beside: Sequence[FileScript] = ()
        self.frame_rate: float | None = None  # the video's
        self.delay = 0.0  # seconds by which they are shown later
        self._name = name
        self._script: Script | None = None

    @property
    def scripts(self) -> list[Script]:
        return [*self.inside, *self.beside]

    @property
    def tracks(self) -> list[Track]:
        return [script.track for script in self.scripts]

    @property
    def chosen(self) -> int | None:
        """Counted from 0."""
        script = self._script
        return None if script is None else self.scripts.index(script)

    def find_files(self, video: Path) -> None:
        self.beside = [FileScript(path, video.stem, self.frame_rate) for path in files_of(video)]

    def choose_as_asked(self, subs: Subs, notify: Notify) -> None:
        if isinstance(subs, int):
            self.choose(subs - 1)
        elif subs == "auto":
            self.choose_default(notify)
        elif subs == "off":
            self.choose(None)
        elif is_language(subs):
            self.choose_language(subs)
        else:
            self.choose_file(Path(subs))

    def choose(self, index: int | None) -> None:
        """Raises AsciicamError, and changes nothing, if the track is missing, is pictures or cannot be read."""
        if index is None:
            self._script = None
            return
        check_track(self._name, "subtitle", index, self.tracks)
        script = self.scripts[index]
        if not script.track.text:
            raise AsciicamError(
                f"subtitle track {index + 1} of {self._name} holds pictures, not text; choose another, or an .srt file"
            )
        script.load()
        self._script = script

    def choose_default(self, notify: Notify) -> None:
        """A file beside the video, or else a track that is marked so. One in the user's language takes its place."""
        scripts = self._texts
        defaults = [script for script in scripts if script.default]
        if defaults and len(scripts) > 1 and (language := languages.of_the_user()):
            unlabelled = [script for script in self.beside if not languages.mentioned(script.description)]
            own = self._in_language(language, forced=_is_forced(defaults[0]))
            own_files = [script for script in own if script in self.beside]
            defaults = [*own_files, *unlabelled, *own, *defaults]
        for script in dict.fromkeys(defaults):
            try:
                self.choose(self.scripts.index(script))
                return
            except AsciicamError as error:
                notify(str(error))

    def choose_language(self, name: str) -> None:
        """Raises AsciicamError, and changes nothing, if it has no text in that language."""
        language = languages.named(name)
        if not (language and (scripts := self._in_language(language, forced=False))):
            raise AsciicamError(f"{self._name} has no subtitles in {name}; it has {listed(self.tracks) or 'none'}")
        self.choose(self.scripts.index(scripts[0]))

    def choose_file(self, path: Path) -> None:
        named = FileScript(path, frame_rate=self.frame_rate)
        self.beside = [*(script for script in self.beside if script.path != named.path), named]
        self.choose(len(self.scripts) - 1)

    def at(self, seconds: float) -> str:
        """The plain text for a frame that has been read, or "". Any thread may ask. It blocks only after `wait`."""
        script = self._script
        if script and self.delay < 0:
            script.look_ahead(seconds - self.delay)
        return script.at(seconds - self.delay) if script else ""

    def wait(self) -> None:
        """Until `at` is sure of the frames so far. From then on, a read waits for its cues by itself."""
        if script := self._script:
            script.wait()

    @property
    def _texts(self) -> list[Script]:
        """In the order of preference."""
        return [script for script in [*self.beside, *self.inside] if script.track.text]

    def _in_language(self, language: Language, forced: bool) -> list[Script]:
        """The best first."""
        likeness = {script: language.likeness(languages.mentioned(script.description)) for script in self._texts}
        alike = [script for script in likeness if likeness[script]]
        return sorted(alike, key=lambda script: (_is_forced(script) != forced, -likeness[script], not script.default))


def is_language(subs: Subs) -> TypeGuard[str]:
    """A file of the same name wins."""
    return isinstance(subs, str) and not os.path.lexists(subs) and languages.named(subs) is not None


def _is_forced(script: Script) -> bool:
    """Such a track translates only the signs and the foreign speech."""
    return bool(FORCED.search(script.description))
