"""The terminal itself: what it can show, what it says about itself, and a way out that never blocks for long."""

import io
import os
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from asciicam.options import MAX_CELL_ASPECT, MIN_CELL_ASPECT, Background

QUESTIONS = "\x1b]11;?\x1b\\\x1b[16t"  # the background colour, and the cell size
_ANSWER = re.compile(r"\x1b\]11;(?P<colour>[^\x07\x1b]*)(?:\x07|\x1b\\)|\x1b\[6;(?P<height>\d+);(?P<width>\d+)t")
_UNFINISHED = re.compile(r"\x1b(\][^\x07\x1b]{0,64}\x1b?|\[(6[;\d]{0,12})?)?\Z")
_RGB = re.compile(r"rgba?:([0-9a-f]{1,4})/([0-9a-f]{1,4})/([0-9a-f]{1,4})", re.IGNORECASE)
BEGIN_UPDATE, END_UPDATE = "\x1b[?2026h", "\x1b[?2026l"
CHUNK = 4096


@dataclass(frozen=True)
class Answer:
    background: Background | None = None
    cell_aspect: float | None = None


class AnswerFilter:
    """Takes the terminal's answers out of its input, however late they come, so they never pass for keys."""

    def __init__(self, on_answer: Callable[[Answer], None]) -> None:
        self._on_answer, self._held = on_answer, ""

    def feed(self, text: str) -> str:
        """The keys in `text`. An empty one stands for a pause, after which a lone escape is the key."""
        if not text and self._held == "\x1b":
            self._held = ""
            return "\x1b"
        keys = _ANSWER.sub(self._take, self._held + text)
        unfinished = _UNFINISHED.search(keys)
        self._held = unfinished[0] if unfinished else ""
        return keys.removesuffix(self._held)

    def _take(self, answer: re.Match[str]) -> str:
        if answer["width"]:
            self._on_answer(Answer(cell_aspect=cell_aspect(int(answer["width"]), int(answer["height"]))))
        elif rgb := _RGB.match(answer["colour"]):
            red, green, blue = (int(digits, 16) / (16 ** len(digits) - 1) for digits in rgb.groups())
            self._on_answer(Answer("light" if 0.3 * red + 0.59 * green + 0.11 * blue > 0.5 else "dark"))
        return ""


def cell_aspect(width: float, height: float) -> float | None:
    """None for the zeros or nonsense that some terminals give."""
    return height / width if width and MIN_CELL_ASPECT <= height / width <= MAX_CELL_ASPECT else None


class Paint(str):
    """A frame's escape codes, which may be cut short, and who to tell once they have gone out."""

    on_sent: Callable[[], object]


class TerminalOutput(io.TextIOBase):
    """Written to by Textual's output thread, in the order that it and the canvas queue things."""

    def __init__(self, descriptor: int, encoding: str) -> None:
        self._stream = open(descriptor, "wb", closefd=False)  # noqa: SIM115
        self._encoding = encoding
        self.leaving = False  # on a slow link, the rest of a frame is not worth waiting for

    def write(self, text: str) -> int:
        data = text.encode(self._encoding, "replace")
        with suppress(OSError):  # the terminal has hung up, and the input thread is about to notice
            while isinstance(text, Paint) and (cut := data.find(b"\x1b", max(CHUNK, len(data) // 16))) > 0:
                self._stream.write(data[:cut])
                data = f"\x1b[0m{END_UPDATE}".encode() if self.leaving else data[cut:]
            self._stream.write(data)
            self._stream.flush()
        if isinstance(text, Paint):
            text.on_sent()
        return len(text)

    def fileno(self) -> int:
        return self._stream.fileno()

    def isatty(self) -> bool:
        return True


def take_keyboard(screen: int) -> None:
    """Textual reads keys from descriptor 0, which may have been a pipe with the video in it."""
    if not os.isatty(0):
        try:
            os.dup2(os.open("CONIN$" if os.name == "nt" else "/dev/tty", os.O_RDWR), 0)
        except OSError:
            os.dup2(screen, 0)
