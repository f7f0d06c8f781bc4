"""A source's subtitle tracks, and the one that is on."""

from collections.abc import Sequence
from pathlib import Path

from asciicam.errors import AsciicamError, Notify
from asciicam.sources.subtitles.cues import Script
from asciicam.sources.subtitles.external import FileScript
from asciicam.sources.tracks import Track, check_track


class Subtitles:
    def __init__(self, name: str) -> None:
        self.inside: Sequence[Script] = ()  # the video's own
        self.beside: Sequence[FileScript] = ()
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
        """A file beside the video, or else a track that is marked so."""
        for script in [*self.beside, *self.inside]:
            if script.default and script.track.text:
                try:
                    self.choose(self.scripts.index(script))
                    return
                except AsciicamError as error:
                    notify(str(error))

    def choose_file(self, path: Path) -> None:
        named = FileScript(path)
        self.beside = [*(script for script in self.beside if script.path != named.path), named]
        self.choose(len(self.scripts) - 1)

    def at(self, seconds: float) -> str:
        """The plain text for a frame that has been read, or "". It never blocks, and any thread may ask."""
        script = self._script
        return script.at(seconds) if script else ""

    def wait(self) -> None:
        """Until `at` is sure of the frames so far. From then on, a read waits for its cues by itself."""
        if script := self._script:
            script.wait()
