"""A source that may block as it opens, and so opens on its first read."""

from collections.abc import Callable
from contextlib import closing

from asciicam.sources.closing import Reads
from asciicam.sources.source import Items, Source


class Deferred(Source):
    """Stands for a pipe or a URL until its first read has shown what it holds."""

    def __init__(self, name: str, open_source: Callable[[], Source], release: Callable[[], None]) -> None:
        """`release` lets go of what the source would have taken over."""
        self.name = name
        self.seekable = False
        self._open_source = open_source
        self._source: Source | None = None
        self._on_opening: list[Callable[[], None]] = []
        self._reads = Reads(name, lambda: self._source.close() if self._source else release())

    def read(self, start: float = 0.0, sound: bool = False) -> Items:
        return self._reads.track(self._read(start, sound))

    def once_open(self, action: Callable[[], None]) -> None:
        if self._source:
            action()
        else:
            self._on_opening.append(action)

    def close(self) -> None:
        self._reads.close()

    def _read(self, start: float, sound: bool) -> Items:
        source = self._source or self._open()
        while self._on_opening:
            self._on_opening[0]()  # one that fails does so on every read
            del self._on_opening[0]
        source.sound_track = self.sound_track
        with closing(source.read(start, sound)) as items:
            for item in items:
                self._copy_facts(source)
                yield item
        self._copy_facts(source)

    def _open(self) -> Source:
        source = self._open_source()
        self._source = source
        self.subtitles.inside = source.subtitles.inside
        self.sound_tracks = source.sound_tracks
        if self.sound_track is None:
            self.sound_track = source.sound_track
        return source

    def _copy_facts(self, source: Source) -> None:
        self.duration = source.duration
        self.live = source.live
        self.seekable = source.seekable
        self.still = source.still
        self.loops = source.loops
        self.has_sound = source.has_sound
        self.sound_tracks = source.sound_tracks
