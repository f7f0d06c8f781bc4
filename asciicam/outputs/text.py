"""The formats that are text: .txt, which is also what a pipe gets, .ans and .cast."""

import json

from asciicam.arrays import Size
from asciicam.outputs.base import Writer
from asciicam.outputs.screen import Screen
from asciicam.render.frame import TextFrame


class TextWriter(Writer):
    """A line holding one form feed stands between frames."""

    _separator = ""

    def add_frame(self, frame: TextFrame, time: float) -> None:
        self.file.write((self._separator + frame.ansi()).encode())
        self.file.flush()
        self._separator = self._after(frame)

    def _after(self, frame: TextFrame) -> str:
        return "\f\n"


class AnsiWriter(TextWriter):
    """Each frame overwrites the one before it when the file is sent to a terminal."""

    def _after(self, frame: TextFrame) -> str:
        return f"\x1b[{frame.size[1]}A\x1b[J"


class CastWriter(Writer):
    """asciicast version 2."""

    _size: Size | None = None

    def add_frame(self, frame: TextFrame, time: float) -> None:
        cols, rows = frame.size
        if self._size is None:
            self._line({"version": 2, "width": cols, "height": rows, "title": self.title})
            self._screen = Screen()
        elif frame.size != self._size:
            self._line([round(time, 6), "r", f"{cols}x{rows}"])
        clear = "\x1b[?25l\x1b[2J" if frame.size != self._size else ""
        self._size = frame.size
        self._line([round(time, 6), "o", clear + self._screen.update(frame)])

    def finish(self, end: float) -> None:
        if self._size:
            self._line([round(end, 6), "o", f"\x1b[{self._size[1]};1H\x1b[?25h"])

    def _line(self, value: object) -> None:
        self.file.write(json.dumps(value).encode() + b"\n")
