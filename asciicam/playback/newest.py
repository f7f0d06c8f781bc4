"""Playing a source for a caller that draws on its own thread. Frames that it is too slow for are dropped."""

import threading
from typing import Self

from asciicam.playback.clock import Clock
from asciicam.playback.player import JOIN_SECONDS
from asciicam.playback.transport import Transport
from asciicam.sources.source import Frame, Sound, Source


class NewestFrame:
    """Plays silently inside its `with` block."""

    def __init__(self, source: Source, start: float, loop: bool) -> None:
        self._transport = Transport(source, self, Clock(), start, loop)
        self._changed = threading.Condition()
        self._waiting: tuple[Frame, int] | None = None
        self._ended = False
        self._failure: Exception | None = None
        self._thread = threading.Thread(target=self._run, name="asciicam-transport", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._transport.close()
        self._thread.join(JOIN_SECONDS)

    @property
    def exhausted(self) -> bool:
        with self._changed:
            return self._ended and self._waiting is None

    def take(self, timeout: float) -> tuple[Frame, int] | None:
        """A frame and its generation, if one comes in that time. Raises what the source did."""
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._failure, timeout)
            if self._failure:
                raise self._failure
            taken, self._waiting = self._waiting, None
            return taken

    def on_frame(self, frame: Frame, generation: int) -> None:
        with self._changed:
            self._waiting = frame, generation
            self._changed.notify()

    def on_sound(self, sound: Sound, generation: int) -> None:
        pass

    def on_end(self) -> None:
        self._ended = self._transport.ended  # and not about to loop

    def _run(self) -> None:
        try:
            self._transport.run()
        except Exception as error:
            with self._changed:
                self._failure = error
                self._changed.notify()
