"""Every frame of a source to a writer, as fast as it goes."""

import math
import os
import stat
from collections import deque
from collections.abc import Callable, Generator
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path

from asciicam.convert.pool import Pending, Pool
from asciicam.convert.timeline import End, Excerpt, Shot, common_end, timeline
from asciicam.errors import AsciicamError, Notify
from asciicam.options import clock_time
from asciicam.outputs.writer import Writer
from asciicam.render import catalogue
from asciicam.render.renderer import Renderer
from asciicam.sources.inputs import File
from asciicam.sources.source import MAX_WAITING_SOUND, TICK, Sound, Source
from asciicam.threads import read_ahead

type JobProgress = Callable[[float | None], None]  # hears the share done, or None if that is unknown

FRAMES_PER_THREAD = 2  # begun ahead, so that no thread waits while one is written
SOUNDS_PER_FRAME = 2  # they wait in the same queue
LIVE_READ_AHEAD = 1  # any more would only be stale


@dataclass
class Conversion:
    source: Source
    renderer: Renderer
    writer: Writer
    excerpt: Excerpt
    notify: Notify
    progress: JobProgress
    sound: bool = False
    uninterrupted: Callable[[], AbstractContextManager[None]] = nullcontext  # surrounds each write
    _sounds: deque[Sound] = field(default_factory=deque, init=False)  # read, but not yet reached by the picture
    _has_marks: bool = field(default=False, init=False)

    def run(self) -> None:
        """Afterwards it tells of a result that is valid, but is unlikely to be what was meant."""
        self._write_all()
        source = self.source
        if source.duration and not source.still and self.excerpt.start > source.duration:
            length = clock_time(source.duration)
            self.notify(f"{source.name} ends at {length}, before the start, so this begins with its last frame")
        if self.renderer.cutout and not self._has_marks:
            self.notify(f"nobody was found in {source.name}, so the cutout is blank")

    def _write_all(self) -> None:
        notify_once = cache(self.notify)
        self.writer.has_sound = self.sound and self.source.has_sound
        with Pool(self.renderer, self.writer) as pool, closing(self._begun(pool)) as items:
            for item in items:
                if isinstance(item, End):
                    self._cut_last_tick(item.time)
                    break
                if isinstance(item, Sound):
                    self._sounds.append(item)
                    if self.writer.frames and item.time > self._sounds[0].time + MAX_WAITING_SOUND:
                        self._hold_picture()
                        if self.writer.end >= self.excerpt.length:
                            break
                    continue
                if self.writer.frames and item.shot.time > self.excerpt.length - TICK:
                    self.writer.end = self.excerpt.length  # the frame before is on show until then
                    break
                self._convert(item)
                for notice in self.renderer.notices:
                    notify_once(notice)
                if self.writer.frames == self.excerpt.frames:
                    if self._length > item.shot.time:
                        self._cut_last_tick(self._length)
                    return
        if self.excerpt.loop and not self.source.seekable and self.writer.end < self.excerpt.length:
            self.notify(f"{self.source.name} can be read only once, so it was not looped")
        if self._sounds:
            self.writer.end = min(common_end(self.writer.end, self._sounds[-1].end), self.excerpt.length)
        with self.uninterrupted():
            self._write_sounds(before=math.inf)

    def _begun(self, pool: Pool) -> Generator[Pending | Sound | End]:
        # A slow network uses every core by itself, and must say how far it has come.
        several = not self.renderer.slow and self.excerpt.frames != 1 and not self.source.still
        items = pool.begin(timeline(self.source, self.excerpt, self.sound), several)
        if not self.source.reads_ahead:
            return items
        items_per_frame = 1 + SOUNDS_PER_FRAME if self.writer.has_sound else 1
        depth = pool.threads * FRAMES_PER_THREAD * items_per_frame
        return read_ahead(items, LIVE_READ_AHEAD if self.source.live else depth)

    def _convert(self, pending: Pending) -> None:
        shot = pending.shot
        report_progress = partial(self._report_progress, self.writer.frames, shot)
        text, payload = pending.result(report_progress)
        self._has_marks = self._has_marks or bool(text.marked.any())
        with self.uninterrupted():
            self.writer.frame_seconds = shot.uncut_duration
            self.writer.add_frame(text, shot.time, min(shot.duration, self.excerpt.length - shot.time), payload)
            self._write_sounds(before=self.writer.end)
        report_progress(1)

    def _cut_last_tick(self, source_end: float) -> None:
        if self.excerpt.fps:
            self.writer.end = min(self.writer.end, source_end)

    def _hold_picture(self) -> None:
        """Show the last frame for as long as the oldest sound that waits."""
        with self.uninterrupted():
            self.writer.end = max(self.writer.end, min(self._sounds[0].end, self.excerpt.length))
            self._write_sounds(before=self.writer.end)
        self.progress(self._share_at(self.writer.end))

    def _write_sounds(self, before: float) -> None:
        length = self.excerpt.length
        while self._sounds and self._sounds[0].time < min(before, length):
            self.writer.add_sound(self._sounds.popleft().until(length))

    def _report_progress(self, index: int, shot: Shot, share_of_frame: float) -> None:
        count = 1 if self.source.still else self.excerpt.frames
        if count:
            self.progress((index + share_of_frame) / count)
        else:
            self.progress(self._share_at(shot.time + share_of_frame * shot.duration))

    def _share_at(self, time: float) -> float | None:
        return min(1, time / self._length) if 0 < self._length < math.inf else None

    @property
    def _length(self) -> float:
        """The seconds that the output will last, as far as they are known."""
        if self.source.duration and not self.excerpt.loop:
            return min(self.excerpt.length, self.source.duration - self.excerpt.start)
        return self.excerpt.length


def check_not_read(output: File, source: Source, renderer: Renderer, *others: Path) -> None:
    """Refuses an output that is, under whatever name or link, one of the files that the run reads."""
    written = _status(output)
    if written is None or not stat.S_ISREG(written.st_mode):
        return
    subtitles = [script.path for script in source.subtitles.beside]
    for file in [*source.files, *subtitles, *catalogue.files(os.fspath(renderer.model)), *others]:
        if (read := _status(file)) and os.path.samestat(read, written):
            name = output if isinstance(output, Path) else "standard output"
            raise AsciicamError(f"{name} is the input or is read with it, so it is never replaced; choose another name")


def _status(file: File) -> os.stat_result | None:
    try:
        return os.stat(file)
    except OSError, ValueError:
        return None
