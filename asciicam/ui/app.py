"""The viewer: wires keys and signals to the player, and the player's frames to the terminal."""

import asyncio
import signal
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType

from asciicam.playback.player import Player
from asciicam.playback.sinks.capture import Capture
from asciicam.playback.task import Rendered
from asciicam.signals import STOP_SIGNALS, exit_status
from asciicam.ui import keys
from asciicam.ui.controls import Controls
from asciicam.ui.messages import Messages
from asciicam.ui.stage import Stage
from asciicam.ui.terminal.adapter import TerminalApp
from asciicam.ui.terminal.painter import Painter
from asciicam.ui.terminal.reports import Report
from asciicam.ui.widgets import bars
from asciicam.ui.widgets.canvas import Canvas
from asciicam.ui.widgets.help import HelpPanel

BAR_ROWS = 2

# All in seconds.
REFRESH_SECONDS = 0.5  # of the bars, and of a recording whose picture stands still
CAPTION_SECONDS = 0.05  # between looks at the subtitles, which may change while the picture does not
TOUR_SECONDS = 4  # for each style
RELEASE_SECONDS = 1  # how long Ctrl-Z waits for a camera or a live stream to be let go


class Viewer(TerminalApp, inherit_bindings=False):
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [*keys.BINDINGS]

    def __init__(self, screen: int, player: Player, controls: Controls, capture: Capture, messages: Messages) -> None:
        super().__init__(screen)
        self.theme = "ansi-dark"
        self.failure: Exception | None = None
        self.on_air: Callable[[], bool] = lambda: False
        self.player = player
        self.controls = controls
        self.zoom = controls.zoom
        self.capture = capture
        self.stage = Stage(player, messages, self.output)
        self._help = HelpPanel(self.output.unicode)
        self._messages = messages
        self._painter = Painter(self.stage.scene, self.write_to_terminal, self.call_soon)
        self._status = bars.StatusBar(player, controls, self.output.unicode)
        self._hints = bars.HintBar(player, controls, self.output.unicode)
        self._last_frame: Rendered | None = None
        self._last_caption = ""

    def compose(self) -> ComposeResult:
        yield from (Canvas(self.zoom), self._status, self._hints, self._help)

    def leave(self, status: int = 0, failure: Exception | None = None) -> None:
        self.output.leaving = True
        self.failure = self.failure or failure
        self.player.stop()
        self.exit(return_code=status)

    def call_soon(self, action: Callable[[], object]) -> None:
        """On the viewer's thread, from any thread or a signal's handler. Never waits."""

        def guarded() -> None:
            # Outside Textual's message handlers, a bug would otherwise only freeze the picture.
            try:
                if not self.output.leaving:
                    action()
            except Exception as bug:
                self.leave(failure=bug)

        with suppress(RuntimeError):  # the loop has closed
            self._event_loop.call_soon_threadsafe(guarded)

    # What Textual and the terminal tell us.

    def on_load(self) -> None:
        """Before the terminal is touched, so that a signal never finds it half set up."""
        self._event_loop = asyncio.get_running_loop()
        for number in STOP_SIGNALS:
            signal.signal(number, lambda number, _: self.call_soon(partial(self.leave, exit_status(number))))

    def on_mount(self) -> None:
        self._messages.on_change = lambda: self.call_soon(self._show)
        self._caption_timer = self.set_interval(CAPTION_SECONDS, self._follow_caption, pause=True)
        self.set_interval(REFRESH_SECONDS, self._show)
        self.set_interval(REFRESH_SECONDS, self.capture.record_held_frame)
        if self.controls.touring:
            self.set_interval(TOUR_SECONDS, self.controls.continue_tour)
        if self.player.renderer.unicode and not self.output.unicode:
            self.toggle_unicode()
        self.player.start(partial(self.call_soon, self._follow_player))

    def on_resize(self, event: events.Resize) -> None:
        self._fit(*event.size)

    def textual_drew(self, top_row: int) -> None:
        if top_row < self.player.area[1] and not self.output.leaving:
            self._painter.repaint(self._help.covered)

    def terminal_reported(self, report: Report) -> None:
        self.controls.adopt(report)

    def suspending(self) -> None:
        self.player.suspend(RELEASE_SECONDS)

    def resumed(self) -> None:
        self.player.resume()
        for widget in self.screen.children:
            widget.refresh()

    def action_press(self, index: int) -> None:
        """Any key clears the message away, and what it changes shows at once."""
        with self._messages.answering():
            keys.KEYS[index].action(self)
        self._show()

    def toggle_unicode(self) -> None:
        self.player.adjust(unicode=self.output.unicode and not self.player.renderer.unicode)
        if not self.output.unicode:
            self._messages.say("braille and blocks need a terminal that is set to UTF-8")

    def turn_help(self) -> None:
        self._help.turn()

    def hide_help(self) -> None:
        self._help.display = False

    def toggle_bars(self) -> None:
        self.stage.bare = not self.stage.bare
        self._fit(*self.size)
        for bar in (self._status, self._hints):
            bar.display = not self.stage.bare

    # What is drawn.

    def _fit(self, cols: int, rows: int) -> None:
        area = cols, rows if self.stage.bare else max(1, rows - BAR_ROWS)
        self._painter.resize(area)
        with self.zoom.steady(keep_scale=True):
            self.player.area = area
        self.call_after_refresh(self._show)

    def _follow_player(self) -> None:
        self.player.update()
        before, latest = self._last_frame, self.player.latest
        self._last_frame = latest
        if self.player.over:
            self.leave()
        elif latest and before and latest is not before and latest.continues(before):
            self._painter.update()  # the bars can wait for their timer
        else:
            self._show()

    def _show(self) -> None:
        self._painter.update()
        alerts = {"ON AIR": self.on_air(), "REC": self.capture.recording}
        upper, lower = self._hints.wrap(self._messages.current)
        if upper:
            self._status.say(upper)
        else:
            self._status.describe(self._painter.frame_rate, alerts, edges=self.stage.edges)
        self._hints.describe(lower)
        self._help.describe(self.player.renderer.theme, self.size)
        if self.player.status.subtitled:
            self._caption_timer.resume()
        else:
            self._caption_timer.pause()

    def _follow_caption(self) -> None:
        if (caption := self.player.caption) != self._last_caption:
            self._last_caption = caption
            self._painter.update()
            self.capture.record_held_frame()
