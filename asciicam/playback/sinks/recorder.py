"""Recording what is shown to MP4 files, at the source's pace. Pauses are left out, and a seek becomes a cut."""

import math
import queue
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Any

from asciicam.errors import AsciicamError, Notify
from asciicam.outputs.files import fresh_name, saving
from asciicam.outputs.writer import FileOptions, Writer
from asciicam.playback.task import Rendered
from asciicam.sources.source import Sound
from asciicam.threads import spawn

MAX_WAITING_FRAMES = 10  # beyond this the viewer waits for the encoder
MAX_WAITING_SOUNDS = 3000  # about a minute


class Recorder:
    """A sink for frames and sound, which is switched on and off."""

    def __init__(self, announce: Notify, options: FileOptions | None = None) -> None:
        self._options = options
        self._lock = threading.Lock()  # frames come from the worker, and from the viewer while a picture is held
        self._announce = announce
        self._recordings: list[_Recording] = []
        # Sound comes ahead of its frames, so it is kept, with its generation, even while nothing is recorded.
        self._sounds: deque[tuple[Sound, int]] = deque(maxlen=MAX_WAITING_SOUNDS)

    def close(self) -> None:
        """Waits until the files are complete."""
        for recording in self._recordings:
            recording.stop()
            recording.join()

    @property
    def active(self) -> bool:
        return bool(self._recordings) and self._recordings[-1].active

    def start(self, shown: Rendered, has_sound: bool) -> None:
        """A new file, which begins with the frame that is on show."""
        path = fresh_name(".mp4", taken=[recording.path for recording in self._recordings])
        opening = saving(path, shown.source.name, notify=self._announce, options=self._options)
        recording = _Recording(path, opening, has_sound, self._announce)
        recording.add(shown, [])
        self._recordings.append(recording)

    def stop(self) -> None:
        """Returns at once. The file is completed on its own thread."""
        if self._recordings:
            self._recordings[-1].stop()

    def add_sound(self, sound: Sound, generation: int) -> None:
        self._sounds.append((sound, generation))

    def add_frame(self, rendered: Rendered) -> None:
        with self._lock:
            sounds = self._take_sounds(rendered)
            if self._recordings:
                self._recordings[-1].add(rendered, sounds)

    def _take_sounds(self, rendered: Rendered) -> list[Sound]:
        """Those that the frame has reached. Any from before a seek are dropped."""
        frame_end = rendered.frame.time + rendered.frame.duration
        reached = []
        while self._sounds:
            sound, generation = self._sounds[0]
            if generation == rendered.generation and sound.time < frame_end:
                reached.append(sound)
            elif generation >= rendered.generation:
                break
            self._sounds.popleft()
        return reached


class _Recording:
    """One file, written on its own thread."""

    def __init__(
        self, path: Path, opening: AbstractContextManager[Writer[Any]], has_sound: bool, announce: Notify
    ) -> None:
        self.path = path
        self.active = True
        self._opening = opening
        self._has_sound = has_sound
        self._announce = announce
        self._queue: queue.Queue[tuple[Rendered, list[Sound]]] = queue.Queue(MAX_WAITING_FRAMES)
        self._thread = spawn(self._run, "recording")

    def add(self, rendered: Rendered, sounds: list[Sound]) -> None:
        with suppress(queue.ShutDown):
            self._queue.put((rendered, sounds))

    def stop(self) -> None:
        """The frames that wait are still written."""
        self.active = False
        self._queue.shutdown()

    def join(self) -> None:
        self._thread.join()

    def _run(self) -> None:
        try:
            with self._opening as writer:
                writer.has_sound = self._has_sound
                self._write(writer)
            self._announce(f"saved {self.path}")
        except AsciicamError as error:
            self._announce(str(error))
        finally:
            self.stop()

    def _write(self, writer: Writer) -> None:
        generation = None
        offset = 0.0  # from the source's time to the file's
        last_time = -math.inf
        for rendered, sounds in self._arrivals():
            if rendered.generation != generation:
                generation = rendered.generation
                offset = writer.end - rendered.frame.time
            time = rendered.frame.time + offset
            if time > last_time:
                writer.frame_seconds = rendered.frame.duration
                writer.add_frame(rendered.text, time, rendered.frame.duration)
                last_time = time
            for sound in sounds:
                writer.add_sound(Sound(sound.samples, sound.time + offset))

    def _arrivals(self) -> Iterator[tuple[Rendered, list[Sound]]]:
        with suppress(queue.ShutDown):
            while True:
                yield self._queue.get()
