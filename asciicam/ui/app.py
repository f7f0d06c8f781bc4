"""The viewer: wires keys and signals to the player, and the player's frames to the widgets."""

import asyncio
import locale
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from time import monotonic
from typing import ClassVar

from rich.console import RenderableType
from textual import events
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.driver import Driver
from textual.screen import Screen

from asciicam.convert.signals import STOP_SIGNALS
from asciicam.errors import AsciicamError, printable
from asciicam.playback.player import Player
from asciicam.playback.worker import Rendered
from asciicam.ui import keys
from asciicam.ui.bars import HintLine, StatusLine, help_panel
from asciicam.ui.canvas import Canvas
from asciicam.ui.controls import Controls
from asciicam.ui.dots import as_dots
from asciicam.ui.terminal import TerminalOutput, take_keyboard

BAR_SECONDS = 0.5
MESSAGE_SECONDS = 4
BAR_ROWS = 2


class Viewer(App[None], inherit_bindings=False):
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c", "interrupt", priority=True),
        Binding("ctrl+z", "suspend_process", priority=True),
    ]

    def __init__(self, controls: Controls, screen: int) -> None:
        encoding = locale.getencoding() if os.name == "posix" else "utf-8"
        self._unicode = encoding.lower().replace("-", "") == "utf8"
        self._output = TerminalOutput(screen, encoding)
        take_keyboard(screen)
        # Textual draws on one of these, depending on the system.
        sys.__stdout__ = sys.__stderr__ = self._output  # type: ignore[misc, assignment]
        super().__init__(driver_class=_driver(), ansi_color=True)
        self.theme = "ansi-dark"
        self.controls: Controls = controls
        self.player: Player = controls.player
        self.failure: Exception | None = None
        self._help = help_panel().set_class(not self._unicode, "ascii")
        self._canvas, self._status, self._hints = Canvas(self._help), StatusLine(), HintLine(self.player)
        self._shown: Rendered | None = None
        self._edges, self._message, self._message_until = False, "", 0.0

    def compose(self) -> ComposeResult:
        yield from (self._canvas, self._status, self._hints, self._help)

    def on_load(self) -> None:
        """Before the terminal is touched, so that a signal never finds it half set up."""
        loop = asyncio.get_running_loop()

        def from_any_thread(action: Callable[..., None], *arguments: object) -> None:
            with suppress(RuntimeError):  # the loop has closed
                loop.call_soon_threadsafe(self._guarded, action, *arguments)

        self.player.on_change = lambda: from_any_thread(self._show_latest)
        self.player.on_stop = lambda failure: from_any_thread(self.leave, 0, failure)
        for number in STOP_SIGNALS:
            signal.signal(number, lambda number, _: from_any_thread(self.leave, 128 + number))

    def on_mount(self) -> None:
        self.set_interval(BAR_SECONDS, self._describe)
        self.player.start()

    def on_resize(self, event: events.Resize) -> None:
        self.player.resize((event.size.width, max(1, event.size.height - BAR_ROWS)))
        self.call_after_refresh(self._describe)

    def on_key(self, event: events.Key) -> None:
        if event.key in keys.BY_NAME:
            self._message_until = 0
            try:
                keys.press(self, event.key)
            except AsciicamError as error:
                self.say(str(error))
            self._describe()

    def _display(self, screen: Screen[object], renderable: RenderableType | None) -> None:
        """Every drawing of Textual's own passes through here."""
        super()._display(screen, renderable)
        if renderable is not None:
            self._canvas.repair(renderable)

    def say(self, message: str) -> None:
        """Show a message for a while. May be called from any thread."""
        self._message, self._message_until = printable(message), monotonic() + MESSAGE_SECONDS

    def redraw(self) -> None:
        for widget in self.screen.children:
            widget.refresh()

    def toggle_help(self, may_open: bool) -> None:
        self._help.display = may_open and not self._help.display

    def toggle_edges(self) -> None:
        self._edges, self._shown = not self._edges, None
        self._show_latest()

    def action_interrupt(self) -> None:
        self.leave(128 + signal.SIGINT)

    def leave(self, status: int = 0, failure: Exception | None = None) -> None:
        self._output.leaving, self.failure = True, self.failure or failure
        self.player.transport.close()
        self.exit(return_code=status)

    def _guarded(self, action: Callable[..., None], *arguments: object) -> None:
        """Outside Textual's message handlers, a bug would otherwise only freeze the picture."""
        try:
            action(*arguments)
        except Exception as bug:
            self.leave(failure=bug)

    def _show_latest(self) -> None:
        latest, before = self.player.latest, self._shown
        if latest and latest is not before and not self._output.leaving:
            self._shown = latest
            seen = latest.seen if self._edges else None
            self._canvas.show(latest.text if seen is None else as_dots(seen, latest.text, self._unicode))
        if not (latest and before) or latest is before or latest.renderer is not before.renderer:
            self._describe()

    def _describe(self) -> None:
        separator, played, unplayed = (" · ", "━", "─") if self._unicode else (" | ", "=", "-")
        self._status.describe(self.controls, self._canvas.rate, self._edges, separator)
        self._hints.describe(self._message if monotonic() < self._message_until else "", played, unplayed)


def _driver() -> type[Driver] | None:
    if os.name != "posix":
        return None
    from asciicam.ui.driver import AskingDriver

    return AskingDriver
