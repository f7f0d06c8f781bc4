"""Every frame of a source to a writer, as fast as it goes."""

from collections.abc import Callable, Generator
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass, replace

from asciicam.outputs.base import Writer
from asciicam.playback.notices import RendererNotices
from asciicam.playback.read_ahead import read_ahead
from asciicam.render.renderer import Renderer
from asciicam.sources.base import Frame, Notify, Sound, Source


@dataclass
class Conversion:
    source: Source
    renderer: Renderer
    notify: Notify
    start: float = 0
    frames: int | None = None
    loop: bool = False
    sound: bool = False
    undisturbed: Callable[[], AbstractContextManager[None]] = nullcontext  # surrounds each write
    written: int = 0  # frames so far
    end: float = 0  # of the last one, in the output's time

    def run(self, writer: Writer, progress: Callable[[float | None], None]) -> None:
        """Write the frames, telling `progress` the share done if that is known. Does not finish the writer."""
        notices, early_sounds = RendererNotices(self.notify), []
        with closing(self._timeline()) as items:
            for item in items:
                if isinstance(item, Sound):
                    early_sounds.append(item)
                    continue
                text = self.renderer.render(item.image, lambda part: progress(self._share(item, part)))  # noqa: B023
                notices.check(self.renderer)
                with self.undisturbed():
                    writer.has_sound = self.sound and self.source.has_sound
                    writer.add_frame(text, item.time)
                    self.written, self.end = self.written + 1, item.time + item.duration
                    while early_sounds and early_sounds[0].time < self.end:
                        writer.add_sound(early_sounds.pop(0))
                progress(self._share(item, 1))
                if self.written == self.frames:
                    return
        with self.undisturbed():
            for sound in early_sounds:
                writer.add_sound(sound)

    def _timeline(self) -> Generator[Frame | Sound, None, None]:
        """The source's items, timed from the start of the output."""
        start = self.start
        while True:
            began, first = self.end, True
            with closing(read_ahead(self._scaled(start), 1 if self.source.live else 3)) as items:
                for item in items:
                    offset = began if self.source.live else began - start
                    if isinstance(item, Frame) and first:
                        # The frame on show at the start may have begun before it, or be the first of a late track.
                        remaining = item.time + item.duration + offset - self.end
                        yield Frame(item.image, self.end, remaining if remaining > 0 else item.duration)
                        first = False
                    else:
                        yield replace(item, time=item.time + offset)
            if not (self.loop and self.source.seekable and not self.source.still):
                return
            start = 0

    def _scaled(self, start: float) -> Generator[Frame | Sound, None, None]:
        """Scaling on the reader's thread spares the one that draws, and gives the decoder its buffers back at once."""
        with closing(self.source.read(start, self.sound)) as items:
            for item in items:
                yield replace(item, image=self.renderer.scaled(item.image)) if isinstance(item, Frame) else item

    def _share(self, frame: Frame, part: float) -> float | None:
        if count := 1 if self.source.still else self.frames:
            return (self.written - (part == 1) + part) / count
        if self.source.duration and self.source.duration > self.start and not self.loop:
            return (frame.time + part * frame.duration) / (self.source.duration - self.start)
        return None
