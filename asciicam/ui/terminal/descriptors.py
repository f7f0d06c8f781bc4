"""The terminal's descriptors: its keyboard, and a way out that never blocks for long."""

import io
import locale
import os
import select
import struct
from collections.abc import Callable
from contextlib import suppress

# Between these a terminal holds back what it draws, so that a frame appears whole.
BEGIN_UPDATE = "\x1b[?2026h"
END_UPDATE = "\x1b[?2026l"

# A frame goes out in pieces, and can be abandoned after any of them.
MIN_PIECE_BYTES = 4096
MIN_PIECE_SHARE = 1 / 16  # of what is left, so that a large frame takes few writes
READ_BYTES = 4096

USUAL_COLS = 80  # for a terminal that says it has no size
USUAL_ROWS = 24


class Paint(str):
    """A frame's escape codes, which may be cut short, and who to tell once they have gone out."""

    on_sent: Callable[[], object]


class TerminalOutput(io.TextIOBase):
    """Written to by Textual's output thread, in the order that it and the painter queue things."""

    def __init__(self, descriptor: int) -> None:
        self._stream = open(descriptor, "wb", closefd=False)  # noqa: SIM115
        self._encoding = locale.getencoding() if os.name == "posix" else "utf-8"
        self.unicode = self._encoding.lower().replace("-", "") == "utf8"
        self.leaving = False  # on a slow link, the rest of a frame is not worth waiting for

    def write(self, text: str) -> int:
        data = text.encode(self._encoding, "replace")
        with suppress(OSError):  # the terminal has hung up, and the input thread is about to notice
            if isinstance(text, Paint):
                self._write_in_pieces(data)
            else:
                self._stream.write(data)
            self._stream.flush()
        if isinstance(text, Paint):
            text.on_sent()
        return len(text)

    def encodable(self, text: str) -> str:
        """As it will come out, so that its width can be known."""
        return text.encode(self._encoding, "replace").decode(self._encoding)

    def fileno(self) -> int:
        return self._stream.fileno()

    def isatty(self) -> bool:
        return True

    def _write_in_pieces(self, data: bytes) -> None:
        # Each piece ends before an escape code, so that none is left half sent.
        while (cut := data.find(b"\x1b", max(MIN_PIECE_BYTES, int(len(data) * MIN_PIECE_SHARE)))) > 0:
            self._stream.write(data[:cut])
            data = f"\x1b[0m{END_UPDATE}".encode() if self.leaving else data[cut:]
        self._stream.write(data)


def size(descriptor: int) -> tuple[int, int]:
    """Columns and rows."""
    cols, rows = os.get_terminal_size(descriptor)
    return cols or USUAL_COLS, rows or USUAL_ROWS


def take_keyboard(screen: int) -> None:
    """Textual reads keys from descriptor 0, which may have been a pipe with the video in it."""
    if os.name == "nt" or not os.isatty(0):  # Windows calls NUL a terminal
        try:
            os.dup2(os.open("CONIN$" if os.name == "nt" else "/dev/tty", os.O_RDWR), 0)
        except OSError:
            os.dup2(screen, 0)


def read_input(descriptor: int, timeout: float) -> bytes | None:
    """What was typed within `timeout`, or None if the terminal has hung up. Not for Windows."""
    readable, _, _ = select.select([descriptor], [], [], timeout)
    if not readable:
        return b""
    try:
        return os.read(descriptor, READ_BYTES) or None
    except OSError:
        return None


def cell_pixels(descriptor: int) -> tuple[float, float]:
    """A cell's width and height, or zeros if the terminal does not say. Not for Windows."""
    import fcntl
    import termios

    rows, cols, width, height = struct.unpack("4H", fcntl.ioctl(descriptor, termios.TIOCGWINSZ, bytes(8)))
    return (width / cols, height / rows) if cols and rows else (0, 0)
