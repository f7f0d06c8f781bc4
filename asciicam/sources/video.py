"""Video from a file, a pipe or a URL."""

from collections.abc import Iterator
from contextlib import closing
from itertools import chain

import av

from asciicam.errors import AsciicamError
from asciicam.sources.base import TICK, Frame, Items, Notify, Sound, Source, clock_time, from_time
from asciicam.sources.containers import Origin, explain
from asciicam.sources.decoding import Decoding
from asciicam.sources.readers import Readers

# How far before the wanted time to seek, in turn: some formats land late, or between key frames.
RUN_UPS = (0, 2, 8, 32)


class Video(Source):
    """Each `read` opens the container anew, so no state is left over from an earlier position."""

    def __init__(self, origin: Origin, notify: Notify) -> None:
        self.name, self._origin, self._notify = origin.name, origin, notify
        self.seekable = origin.kind == "file"
        self._unused: Decoding | None = None
        self._readers = Readers(self.name, self._release)

    def checked(self) -> "Video":
        """Open it now, so that a bad file is refused before anything else starts."""
        self._unused = self._open()
        return self

    def read(self, start: float = 0.0, sound: bool = False) -> Items:
        return self._readers.track(self._read(start, sound))

    def close(self) -> None:
        self._readers.close()

    def _read(self, start: float, sound: bool) -> Items:
        try:
            decoding, items = self._positioned(start, sound)
            with closing(decoding.container):
                last = None
                for item in from_time(items, 0 if self.live else start):
                    last = item if isinstance(item, Frame) else last
                    yield item
            if failure := self._origin.failure():
                raise failure
        except (av.FFmpegError, OSError) as error:
            raise explain(error, self._origin) from None
        if last is None:
            hint = "an MP4 may need seeking, so name the file" if self._origin.kind == "pipe" else "try another copy"
            raise AsciicamError(f"{self.name} has no frame that can be decoded; {hint}")
        self._report_damage(decoding)
        if self.duration is None and not self.live:
            self.duration = last.time + last.duration

    def _release(self) -> None:
        if self._unused:
            self._unused.container.close()
        self._origin.close()

    def _open(self) -> Decoding:
        try:
            decoding = Decoding(self._origin.open(), self.name, low_delay=self._origin.kind != "file")
        except (av.FFmpegError, OSError) as error:
            raise explain(error, self._origin) from None
        self.duration, self.has_sound = decoding.duration or self.duration, decoding.audio is not None
        if self._origin.kind == "url":
            self.live, self.seekable = not decoding.duration, bool(decoding.duration)
        return decoding

    def _positioned(self, start: float, sound: bool) -> tuple[Decoding, Iterator[Frame | Sound]]:
        """Decoding that begins at or before `start`; from the very beginning if nothing else works."""
        decoding, self._unused = self._unused or self._open(), None
        for run_up in RUN_UPS:
            target = min(start, self.duration or start) - run_up
            if target <= 0 or not self.seekable:
                break
            read = []
            try:
                decoding.seek(target)
                for item in (items := decoding.items(sound)):
                    read.append(item)
                    if isinstance(item, Frame):
                        if item.time <= start + TICK and decoding.timed:
                            decoding.damaged_packets = 0  # those before the key frame
                            return decoding, chain(read, items)
                        break
            except av.FFmpegError:
                pass
            decoding.container.close()
            decoding = self._open()
        return decoding, decoding.items(sound)

    def _report_damage(self, decoding: Decoding) -> None:
        skipped = []
        if count := decoding.damaged_packets:
            skipped.append(f"{count} broken {'packet' if count == 1 else 'packets'}")
        if decoding.duration and decoding.reached < decoding.duration - max(0.3, 0.02 * decoding.duration):
            skipped.append(f"the last {decoding.duration - decoding.reached:.1f} s of {clock_time(decoding.duration)}")
        if skipped:
            self._notify(f"{self.name} is damaged: skipped {' and '.join(skipped)}")
