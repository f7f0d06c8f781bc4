"""The formats that are text: .txt, which is also what a pipe gets, .ans and .cast."""

import json

import numpy as np

from asciicam.arrays import Size
from asciicam.outputs.captions import caption_band
from asciicam.outputs.screen import Screen
from asciicam.outputs.writer import Writer
from asciicam.render.text.frame import TextFrame

BETWEEN_FRAMES = "\f\n"
HIDE_CURSOR = "\x1b[?25l"
SHOW_CURSOR = "\x1b[?25h"
CLEAR_SCREEN = "\x1b[2J"


class TextWriter(Writer[bytes]):
    """A line holding one form feed stands between frames."""

    _separator = ""

    def prepare(self, frame: TextFrame) -> bytes:
        text = frame.ansi()
        if band := caption_band(frame.caption, frame.size):
            uncovered = text.splitlines()[: -len(band)]
            text = "".join(f"{row}\n" for row in uncovered + [row.rstrip() if frame.ragged else row for row in band])
        return text.encode()

    def _write_frame(self, frame: TextFrame, text: bytes, time: float) -> None:
        self.destination.append(self._separator.encode() + text)
        self._separator = self._separator_after(frame)

    def _separator_after(self, frame: TextFrame) -> str:
        return BETWEEN_FRAMES


class AnsiWriter(TextWriter):
    """Each frame overwrites the one before it when the file is sent to a terminal."""

    def _separator_after(self, frame: TextFrame) -> str:
        _, rows = frame.size
        return f"\x1b[{rows}A\x1b[J"  # up to its first row, and erase from there down


class CastWriter(Writer[list[str]]):
    """asciicast version 2."""

    _size: Size = (0, 0)
    _band: list[str]

    def prepare(self, frame: TextFrame) -> list[str]:
        """Only the caption, since what is sent of the picture depends on the frame before."""
        return caption_band(frame.caption, frame.size)

    def _write_frame(self, frame: TextFrame, band: list[str], time: float) -> None:
        cols, rows = frame.size
        resized = frame.size != self._size
        self._size = frame.size
        lines = b""
        if not self.frames:
            lines = _line({"version": 2, "width": cols, "height": rows, "title": self.title})
            self._screen = Screen()
            self._band = []
        elif resized:
            lines = _event(time, "r", f"{cols}x{rows}")
        preamble = HIDE_CURSOR + CLEAR_SCREEN if resized else ""
        lines += _event(time, "o", preamble + self._update(frame, band, resized))
        self.destination.append(lines, self._ending())

    def _update(self, frame: TextFrame, band: list[str], cleared: bool) -> str:
        top = frame.size[1] - len(band)
        covered = np.zeros(frame.glyphs.shape, bool)
        covered[top:] = True
        caption = ""
        if cleared or band != self._band:
            self._screen.forget()
            caption = "".join(f"\x1b[{row};1H{line}" for row, line in enumerate(band, top + 1))
        self._band = band
        return self._screen.update(frame, covered) + caption

    def _finish(self) -> None:
        self.destination.append(self._ending())

    def _ending(self) -> bytes:
        _, rows = self._size
        return _event(self.end, "o", f"\x1b[{rows};1H{SHOW_CURSOR}")


def _event(time: float, kind: str, data: str) -> bytes:
    return _line([round(time, 6), kind, data])


def _line(value: object) -> bytes:
    return json.dumps(value).encode() + b"\n"
