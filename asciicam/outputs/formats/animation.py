"""What GIF and WebP share: each picture comes with the time for which it shows."""

from abc import abstractmethod
from typing import ClassVar

from asciicam.outputs.formats.pixels import PixelWriter
from asciicam.render.text.frame import TextFrame


class AnimationWriter[Payload](PixelWriter[Payload]):
    """A frame is written when the next arrives, since its delay comes first in the file."""

    CELL_WIDTH = 8  # these formats compress badly

    TICKS_PER_SECOND: ClassVar[int]
    SHORTEST_DELAY: ClassVar[int]  # browsers slow anything shorter down
    LONGEST_DELAY: ClassVar[int]

    _waiting: Payload
    _ticks_written = 0

    @abstractmethod
    def _write_picture(self, picture: Payload, delay: int) -> None: ...

    def _write_frame(self, frame: TextFrame, picture: Payload, time: float) -> None:
        if self.frames and self._ticks_until(time) >= self.SHORTEST_DELAY:
            self._write_waiting(until=time)
        self._waiting = picture

    def _finish(self) -> None:
        self._write_waiting(until=self.end)

    def _ticks_until(self, time: float) -> int:
        return round(self.TICKS_PER_SECOND * time) - self._ticks_written

    def _write_waiting(self, until: float) -> None:
        delay = self.LONGEST_DELAY
        while delay == self.LONGEST_DELAY:
            delay = min(max(self._ticks_until(until), self.SHORTEST_DELAY), self.LONGEST_DELAY)
            self._write_picture(self._waiting, delay)
            self._ticks_written += delay
