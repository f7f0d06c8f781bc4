"""Textual's driver for Linux and macOS, taught to ask the terminal questions. Leans on its internals."""

import codecs
import fcntl
import os
import select
import signal
import struct
import termios
from typing import TYPE_CHECKING, cast

from textual._xterm_parser import XTermParser
from textual.drivers.linux_driver import LinuxDriver

from asciicam.ui.terminal import QUESTIONS, Answer, AnswerFilter, cell_aspect

if TYPE_CHECKING:
    from asciicam.ui.app import Viewer

POLL_SECONDS = 0.1


class AskingDriver(LinuxDriver):
    _suspended = False

    @property
    def _viewer(self) -> "Viewer":
        return cast("Viewer", self._app)

    def start_application_mode(self) -> None:
        super().start_application_mode()  # type: ignore[no-untyped-call]
        if self._writer_thread and self._writer_thread.is_alive():
            rows, cols, width, height = struct.unpack("4H", fcntl.ioctl(self.fileno, termios.TIOCGWINSZ, bytes(8)))
            self._answered(Answer(cell_aspect=cell_aspect(width * rows, height * cols)))
            self.write(QUESTIONS)

    def suspend_application_mode(self) -> None:
        self._viewer.player.transport.release(True)
        super().suspend_application_mode()
        self._suspended = True

    def resume_application_mode(self) -> None:
        # SIGCONT also follows a SIGSTOP, which gave nothing back to the terminal.
        if self._suspended:
            super().resume_application_mode()
            if self._writer_thread and self._writer_thread.is_alive():
                self._suspended = False
                self._viewer.player.transport.release(False)
                self._loop.call_soon_threadsafe(self._viewer.redraw)

    def _get_terminal_size(self) -> tuple[int, int]:
        """Textual asks standard output, which no longer leads to the terminal."""
        cols, rows = os.get_terminal_size(self.fileno)
        return cols or 80, rows or 24

    def run_input_thread(self) -> None:
        parser, answers = XTermParser(), AnswerFilter(self._answered)
        decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        while not self.exit_event.is_set():
            typed = b""
            if select.select([self.fileno], [], [], POLL_SECONDS)[0] and not (typed := self._read()):
                os.kill(os.getpid(), signal.SIGHUP)
                return
            keys = answers.feed(decode(typed))
            for event in (*(parser.feed(keys) if keys else ()), *parser.tick()):
                self.process_message(event)

    def _read(self) -> bytes:
        try:
            return os.read(self.fileno, 4096)
        except OSError:
            return b""

    def _answered(self, answer: Answer) -> None:
        self._loop.call_soon_threadsafe(self._viewer.controls.adopt, answer)
