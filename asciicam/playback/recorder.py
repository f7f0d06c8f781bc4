"""Records what is shown to a file, on its own thread, at the source's pace."""

import queue
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from asciicam.errors import AsciicamError
from asciicam.outputs.files import saving
from asciicam.playback.worker import Rendered
from asciicam.sources.base import Sound, Source

BACKLOG = 10  # frames; beyond this the viewer waits for the encoder


class Recorder:
    """Pauses are left out, and a seek becomes a cut."""

    def __init__(self, path: Path, source: Source, on_done: Callable[[str], None]) -> None:
        self.path, self._source, self._on_done = path, source, on_done
        self._queue: queue.Queue[tuple[Rendered, list[Sound]]] = queue.Queue(BACKLOG)
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="recorder", daemon=True)
        self._thread.start()

    @property
    def active(self) -> bool:
        return not self._stopping.is_set()

    def add(self, rendered: Rendered, sounds: list[Sound]) -> None:
        while self.active:
            with suppress(queue.Full):
                self._queue.put((rendered, sounds), timeout=0.1)
                break

    def stop(self) -> None:
        self._stopping.set()

    def join(self) -> None:
        self._thread.join()

    def _run(self) -> None:
        try:
            self._record()
            self._on_done(f"saved {self.path}")
        except AsciicamError as error:
            self._on_done(str(error))
        finally:
            self._stopping.set()

    def _record(self) -> None:
        with saving(self.path, self._source.name) as writer:
            writer.has_sound = self._source.has_sound
            jumps, offset, last, end = None, 0.0, -1.0, 0.0
            while self.active or not self._queue.empty():
                try:
                    rendered, sounds = self._queue.get(timeout=0.05)
                except queue.Empty:
                    continue
                if rendered.jumps != jumps:
                    jumps, offset = rendered.jumps, end - rendered.frame.time
                if (time := rendered.frame.time + offset) > last:
                    writer.add_frame(rendered.text, time, rendered.frame.duration)
                    last, end = time, time + rendered.frame.duration
                for sound in sounds:
                    writer.add_sound(Sound(sound.samples, sound.time + offset))
