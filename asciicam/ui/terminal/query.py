"""Asking the terminal for its background and its cell size, without taking a key that was meant for the shell."""

import os
import re
import select
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from asciicam.ui.terminal import descriptors, environment
from asciicam.ui.terminal.reports import QUERIES, Report, ReportFilter, cell_aspect

# Every terminal answers this, and in order, so its reply says that no other is coming.
LAST_QUERY = "\x1b[c"
LAST_REPLY = re.compile(rb"\x1b\[\?[\d;]*c\Z")
# But GNU screen answers it by itself, and passes the query of the colour on to the terminal outside.
BOTH_REPLIES = re.compile(rb"(?=.*\x1b\[\?[\d;]*c).*\x1b\]11;[^\x07\x1b]*(?:\x07|\x1b\\)", re.DOTALL)
# From the asking, for one that answers nothing. A later reply would land at the prompt.
LOCAL_SECONDS = 0.1
REMOTE_SECONDS = 2.0
REPLY_GAP_SECONDS = 0.5  # once it has begun to answer
MAX_REPLY_BYTES = 512


@contextmanager
def asking(screen: int, piped_in: bool, on_report: Callable[[Report], None]) -> Iterator[None]:
    """The terminal answers while the block runs, and `on_report` has heard it all by the end.

    `piped_in` says that standard input holds the picture.
    """
    with ExitStack() as undo:
        if sys.platform != "win32":
            on_report(Report(cell_aspect=cell_aspect(*descriptors.cell_pixels(screen))))
            with suppress(OSError):  # it is not this process's terminal
                if _keyboard_is_ours(screen, piped_in):
                    _ask(screen, on_report, undo)
        yield


def _keyboard_is_ours(screen: int, piped_in: bool) -> bool:
    """Not in the background, nor under a program such as `xargs` that may run others beside this one."""
    if piped_in:
        select.select([0], [], [])  # until it writes, the program before may be asking for a password
    return os.tcgetpgrp(screen) == os.getpgrp() and (piped_in or os.isatty(0))


def _ask(screen: int, on_report: Callable[[Report], None], undo: ExitStack) -> None:
    import termios
    import tty

    keyboard = os.open("/dev/tty", os.O_RDONLY)
    undo.callback(os.close, keyboard)
    modes = termios.tcgetattr(keyboard)
    undo.callback(termios.tcsetattr, keyboard, termios.TCSANOW, modes)
    tty.setcbreak(keyboard, termios.TCSANOW)
    if select.select([keyboard], [], [], 0)[0]:
        return  # keys were typed ahead, and the replies would come behind them
    os.write(screen, (QUERIES + LAST_QUERY).encode())
    patience = REMOTE_SECONDS if "SSH_CONNECTION" in os.environ else LOCAL_SECONDS
    undo.callback(_take_replies, keyboard, time.monotonic() + patience, on_report)


def _take_replies(keyboard: int, deadline: float, on_report: Callable[[Report], None]) -> None:
    """Byte by byte, so that what was typed after them stays."""
    replies = b""
    complete = BOTH_REPLIES.match if environment.in_gnu_screen() else LAST_REPLY.search
    while not complete(replies) and len(replies) < MAX_REPLY_BYTES:
        patience = REPLY_GAP_SECONDS if replies else max(0, deadline - time.monotonic())
        if not (select.select([keyboard], [], [], patience)[0] and (byte := os.read(keyboard, 1))):
            break
        replies += byte
    ReportFilter(on_report).feed(replies.decode("ascii", "replace"))
