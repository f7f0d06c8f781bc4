"""Everything that leans on Textual's private API, behind one base class. Check it when Textual's version moves."""

import codecs
import os
import signal
import sys
from collections.abc import Callable, Iterable
from functools import partial
from time import monotonic
from typing import cast

from rich.console import RenderableType
from textual._compositor import ChopsUpdate
from textual._xterm_parser import XTermParser
from textual.app import App
from textual.driver import Driver
from textual.message import Message
from textual.screen import Screen

from asciicam.ui.terminal import descriptors
from asciicam.ui.terminal.reports import QUERIES, Report, ReportFilter, cell_aspect

POLL_SECONDS = 0.1  # how soon the input thread notices that it should stop, and takes a lone escape for the key


class TerminalApp(App[None], inherit_bindings=False):
    """An app that draws on the descriptor `screen`, and may also write to it past Textual's compositor."""

    def __init__(self, screen: int) -> None:
        self.output = descriptors.TerminalOutput(screen)
        descriptors.take_keyboard(screen)
        # Textual draws on one of these, depending on the system.
        sys.__stdout__ = self.output  # type: ignore[misc, assignment]
        sys.__stderr__ = self.output  # type: ignore[misc, assignment]
        super().__init__(driver_class=QueryingDriver, ansi_color=True)

    def write_to_terminal(self, text: str) -> None:
        """Queue escape codes, in order with what Textual draws."""
        if self._driver:
            self._driver.write(text)

    def textual_drew(self, top_row: int) -> None:
        """Textual has just drawn over the screen, somewhere from this row down."""

    def terminal_reported(self, report: Report) -> None:
        """The terminal has said something about itself."""

    def suspending(self) -> None:
        """The process is about to be stopped, as by Ctrl-Z."""

    def resumed(self) -> None:
        """The process has the terminal again, and must draw everything."""

    def _display(self, screen: Screen[object], renderable: RenderableType | None) -> None:
        super()._display(screen, renderable)
        if isinstance(renderable, ChopsUpdate):
            if renderable.spans:
                self.textual_drew(min(row for row, _, _ in renderable.spans))
        elif renderable is not None:
            self.textual_drew(0)


class ReportParser(XTermParser):
    """Textual's parser of keys, with the terminal's reports taken out first."""

    def __init__(self, on_report: Callable[[Report], None], debug: bool = False) -> None:
        super().__init__(debug)
        self._reports = ReportFilter(on_report)
        self._fed_at = monotonic()

    def feed(self, data: str) -> Iterable[Message]:
        self._fed_at = monotonic()
        keys = self._reports.feed(data)
        return super().feed(keys) if keys else ()

    def tick(self) -> Iterable[Message]:
        if monotonic() - self._fed_at >= POLL_SECONDS:
            yield from self.feed("")
        yield from super().tick()


class ReportingDriver(Driver):
    @property
    def _terminal_app(self) -> TerminalApp:
        return cast(TerminalApp, self._app)

    def _report(self, report: Report) -> None:
        self._loop.call_soon_threadsafe(self._terminal_app.terminal_reported, report)


if sys.platform == "win32":
    from textual.drivers import win32
    from textual.drivers.windows_driver import WindowsDriver

    class QueryingDriver(ReportingDriver, WindowsDriver):
        """Textual's driver for Windows, taught to query the terminal."""

        def start_application_mode(self) -> None:
            # Its input thread makes a parser by this name, and offers no other way in.
            win32.XTermParser = partial(ReportParser, self._report)  # type: ignore[attr-defined, assignment]
            super().start_application_mode()
            self.write(QUERIES)

else:
    from textual.drivers.linux_driver import LinuxDriver

    class QueryingDriver(ReportingDriver, LinuxDriver):
        """Textual's driver for Linux and macOS, taught to query the terminal and to tell of a suspension."""

        _suspended = False

        @property
        def _has_terminal(self) -> bool:
            """False after `bg`, when Textual gives up on starting."""
            return self._writer_thread is not None and self._writer_thread.is_alive()

        def start_application_mode(self) -> None:
            super().start_application_mode()  # type: ignore[no-untyped-call]
            if self._has_terminal:
                self._report(Report(cell_aspect=cell_aspect(*descriptors.cell_pixels(self.fileno))))
                self.write(QUERIES)

        def suspend_application_mode(self) -> None:
            self._terminal_app.suspending()
            super().suspend_application_mode()
            self._suspended = True

        def resume_application_mode(self) -> None:
            # SIGCONT also follows a SIGSTOP, which gave nothing back to the terminal.
            if self._suspended:
                super().resume_application_mode()
                if self._has_terminal:
                    self._suspended = False
                    self._loop.call_soon_threadsafe(self._terminal_app.resumed)

        def run_input_thread(self) -> None:
            parser = ReportParser(self._report)
            decoder = codecs.getincrementaldecoder("utf-8")("replace")
            while not self.exit_event.is_set():
                typed = descriptors.read_input(self.fileno, POLL_SECONDS)
                if typed is None:
                    os.kill(os.getpid(), signal.SIGHUP)
                    return
                for event in (*parser.feed(decoder.decode(typed)), *parser.tick()):
                    self.process_message(event)

        def _get_terminal_size(self) -> tuple[int, int]:
            """Textual asks standard output, which no longer leads to the terminal."""
            return descriptors.size(self.fileno)
