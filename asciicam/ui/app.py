"""The viewer: wires keys and signals to the player, and the player's frames to the widgets."""

import asyncio
import signal
from collections.abc import Callable
from contextlib import suppress
from typing import Any, ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType

from asciicam.convert.signals import STOP_SIGNALS, exit_status
from asciicam.playback.player import Player
from asciicam.playback.recorder import Recorder
from asciicam.playback.snapshots import Snapshots
from asciicam.playback.worker import Rendered
from asciicam.ui import bars, keys
from asciicam.ui.adapter import TerminalApp
from asciicam.ui.canvas import Canvas
from asciicam.ui.controls import Controls
from asciicam.ui.dots import as_dots
from asciicam.ui.help import HelpPanel
from asciicam.ui.messages import Messages
from asciicam.ui.reports import Report

BAR_ROWS = 2
BAR_REFRESH_SECONDS = 0.5
HELD_FRAME_SECONDS = 0.5  # between the recorded copies of a picture that stands still
RELEASE_SECONDS = 1  # how long Ctrl-Z waits for a camera or a live stream to be let go


class Viewer(TerminalApp, inherit_bindings=False):
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [*keys.BINDINGS]

    def __init__(
        self,
        screen: int,
        player: Player,
        controls: Controls,
        recorder: Recorder,
        snapshots: Snapshots,
        messages: Messages,
    ) -> None:
        super().__init__(screen)
        self.theme = "ansi-dark"
        self.failure: Exception | None = None
        self._player = player
        self._controls = controls
        self._recorder = recorder
        self._snapshots = snapshots
        self._messages = messages
        symbols = bars.UNICODE if self.output.unicode else bars.ASCII
        self._help = HelpPanel(self.output.unicode)
        self._canvas = Canvas(self._help, self.write_to_terminal)
        self._status = bars.StatusLine(player, symbols)
        self._hints = bars.HintLine(player, symbols)
        self._shown: Rendered | None = None
        self._showing_edges = False

    def compose(self) -> ComposeResult:
        yield from (self._canvas, self._status, self._hints, self._help)

    def leave(self, status: int = 0, failure: Exception | None = None) -> None:
        self.output.leaving = True
        self.failure = self.failure or failure
        self._player.transport.close()
        self.exit(return_code=status)

    def call_soon(self, action: Callable[..., None], *arguments: object) -> None:
        """On the viewer's thread, from any thread or a signal's handler. Never waits."""

        def guarded() -> None:
            # Outside Textual's message handlers, a bug would otherwise only freeze the picture.
            try:
                action(*arguments)
            except Exception as bug:
                self.leave(failure=bug)

        with suppress(RuntimeError):  # the loop has closed
            self._event_loop.call_soon_threadsafe(guarded)

    # What Textual and the terminal tell us.

    def on_load(self) -> None:
        """Before the terminal is touched, so that a signal never finds it half set up."""
        self._event_loop = asyncio.get_running_loop()
        for number in STOP_SIGNALS:
            signal.signal(number, lambda number, _: self.call_soon(self.leave, exit_status(number)))

    def on_mount(self) -> None:
        self._player.on_change = lambda: self.call_soon(self._show_latest)
        self._player.on_failure = lambda failure: self.call_soon(self.leave, 0, failure)
        self._messages.on_change = lambda: self.call_soon(self._refresh_bars)
        self.set_interval(BAR_REFRESH_SECONDS, self._refresh_bars)
        self.set_interval(HELD_FRAME_SECONDS, self._record_held_frame)
        self._player.start()

    def on_resize(self, event: events.Resize) -> None:
        self._player.worker.resize((event.size.width, max(1, event.size.height - BAR_ROWS)))
        self.call_after_refresh(self._refresh_bars)

    def textual_drew(self, top_row: int) -> None:
        if top_row < self._canvas.size.height:
            self._canvas.repaint()

    def terminal_reported(self, report: Report) -> None:
        self._controls.adopt(report)

    def suspending(self) -> None:
        self._player.transport.suspend(RELEASE_SECONDS)

    def resumed(self) -> None:
        self._player.transport.resume()
        for widget in self.screen.children:
            widget.refresh()

    # What the keys do.

    async def run_action(self, *arguments: Any, **options: Any) -> bool:
        """Any key clears the message away, and what it changes shows at once."""
        self._messages.dismiss()
        handled = await super().run_action(*arguments, **options)
        self._refresh_bars()
        return handled

    def action_change_cols(self, direction: int) -> None:
        self._controls.change_cols(direction)

    def action_fit(self) -> None:
        self._controls.fit()

    def action_next_style(self) -> None:
        self._controls.next_style()

    def action_toggle_colour(self) -> None:
        self._controls.toggle_colour()

    def action_change_detail(self, direction: int) -> None:
        self._controls.change_detail(direction)

    def action_next_network(self) -> None:
        self._controls.next_network()

    def action_toggle_mirror(self) -> None:
        self._controls.toggle_mirror()

    def action_toggle_edges(self) -> None:
        self._showing_edges = not self._showing_edges
        self._shown = None
        self._show_latest()

    def action_save_frame(self) -> None:
        if self._player.latest:
            self._snapshots.save(self._player.latest)

    def action_toggle_recording(self) -> None:
        if self._player.latest:
            self._record_held_frame()
            self._recorder.toggle(self._player.held or self._player.latest)

    def action_toggle_pause(self) -> None:
        self._player.transport.toggle_pause()

    def action_skip(self, seconds: float) -> None:
        self._player.transport.seek(self._player.transport.clock.time + seconds)

    def action_step(self, frames: int) -> None:
        self._player.transport.step(frames)

    def action_change_speed(self, notches: int) -> None:
        self._player.transport.change_speed(notches)

    def action_toggle_loop(self) -> None:
        self._player.transport.toggle_loop()

    def action_toggle_mute(self) -> None:
        self._player.speaker.toggle_mute()

    def action_toggle_help(self) -> None:
        self._help.display = not self._help.display

    def action_close_help(self) -> None:
        self._help.display = False

    def action_leave(self) -> None:
        self.leave()

    def action_interrupt(self) -> None:
        self.leave(exit_status(signal.SIGINT))

    def _record_held_frame(self) -> None:
        """Sound is recorded as frames reach it."""
        if held := self._player.held:
            self._recorder.add_frame(held)

    # What is drawn.

    def _show_latest(self) -> None:
        latest = self._player.latest
        before = self._shown
        if latest and latest is not before and not self.output.leaving:
            self._shown = latest
            if self._showing_edges and latest.seen is not None:
                self._canvas.show(as_dots(latest.seen, latest.text, self.output.unicode))
            else:
                self._canvas.show(latest.text)
        # While frames only follow one another, the bars can wait for their timer.
        routine = latest and before and latest is not before and latest.renderer is before.renderer
        if not routine:
            self._refresh_bars()

    def _refresh_bars(self) -> None:
        self._status.describe(
            self._canvas.frame_rate,
            fitting=self._controls.fitting,
            recording=self._recorder.active,
            edges=self._showing_edges,
        )
        self._hints.describe(self._messages.current)
