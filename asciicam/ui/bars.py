"""The two lines under the picture, and the help. All text is built from parts, never parsed as markup."""

from pathlib import Path

from rich.table import Table
from rich.text import Text
from textual import events
from textual.widget import Widget
from textual.widgets import Static

from asciicam.errors import printable
from asciicam.playback.player import Player
from asciicam.sources.base import clock_time
from asciicam.ui import keys
from asciicam.ui.controls import Controls

ACCENT, QUIET = "cyan", "dim"


class Line(Widget):
    """One row, which is sent to the terminal only when it changes."""

    _text = Text()

    def set(self, text: Text) -> None:
        if text != self._text:
            self._text = text
            self.refresh()

    def render(self) -> Text:
        return self._text


class StatusLine(Line):
    """The source on the left, and how it is being drawn on the right."""

    def describe(self, controls: Controls, rate: float, edges: bool, separator: str) -> None:
        player, latest = controls.player, controls.player.latest
        left = Text.assemble(" ", (player.source.name, "bold"))
        flags = Text.assemble(
            *((f"  {flag}", "bold red" if flag == "REC" else ACCENT) for flag in _flags(player, edges))
        )
        facts = []
        if latest:
            cols, rows = latest.text.size
            shrunk = not controls.fitting and cols < player.renderer.cols and cols == player.fitted_cols
            facts.append(f"{cols}x{rows}" + (f" ({player.renderer.cols} won't fit)" if shrunk else ""))
            if rate and not (player.source.still or player.transport.paused or player.transport.ended):
                facts.append(f"{rate:.0f} fps" if rate >= 9.5 else f"{rate:.2g} fps")
            facts += [printable(Path(latest.renderer.network.name).name), latest.renderer.network.device]
        right = Text(f"  {separator.join(facts)} ", QUIET)
        left.truncate(max(8, self.size.width - flags.cell_len - right.cell_len), overflow="crop")
        gap = " " * (self.size.width - left.cell_len - flags.cell_len - right.cell_len)
        self.set(Text.assemble(left, flags, gap, right))


class HintLine(Line):
    """A message if there is one, or else the timeline and the main keys."""

    _track = range(0)

    def __init__(self, player: Player) -> None:
        super().__init__()
        self._player = player

    def describe(self, message: str, played: str, unplayed: str) -> None:
        source, self._track = self._player.source, range(0)
        if message:
            self.set(Text.assemble(" ", (message, "yellow")))
            return
        timeline = bool(source.duration) and self.size.width >= 60
        hints = [("t", "style"), ("+ -", "size"), ("?", "help"), ("q", "quit")]
        if not timeline or self.size.width >= 120:
            hints[2:2] = [("c", "colour"), ("s", "save")] + ([] if source.still else [("space", "pause")])
        text = Text("  ").join(Text.assemble((key, ACCENT), (f" {does}", QUIET)) for key, does in hints)
        if timeline and source.duration:
            position = max(0, min(self._player.transport.clock.time, source.duration))
            total = clock_time(source.duration)
            now = clock_time(position).rjust(len(total))
            self._track = range(len(now) + 2, self.size.width - text.cell_len - len(total) - 5)
            done = round(len(self._track) * position / source.duration)
            track = (played * done, ACCENT), (unplayed * (len(self._track) - done), QUIET)
            text = Text.assemble(now, " ", *track, (f" {total}   ", QUIET), text)
        self.set(Text.assemble(" ", text))

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if event.x in self._track and (duration := self._player.source.duration):
            self._player.transport.seek(duration * (event.x - self._track.start) / len(self._track))


def help_panel() -> Static:
    table = Table.grid(padding=(0, 2))
    for _ in range(2):
        table.add_column(style=f"bold {ACCENT}", justify="right", no_wrap=True)
        table.add_column(no_wrap=True)
    for pair in zip(keys.PICTURE, keys.PLAYBACK, strict=True):
        table.add_row(*(Text(cell) for key in pair for cell in (key.label, key.help)))
    panel = Static(table, id="help")
    panel.border_title, panel.display = "asciicam", False
    return panel


def _flags(player: Player, edges: bool) -> list[str]:
    transport, renderer = player.transport, player.renderer
    playing = not player.source.still
    flags = {
        "REC": player.recording,
        "opening...": player.latest is None and player.progress is None,
        f"drawing {player.progress or 0:.0%}": player.progress is not None,
        "end": playing and transport.ended,
        "paused": playing and transport.paused and not transport.ended,
        f"{transport.speed:g}x": playing and transport.speed != 1,
        "loop": playing and transport.loop,
        "muted": player.muted and player.source.has_sound,
        f"detail {renderer.detail:+}": renderer.detail != 0,
        "edges": edges,
    }
    return [flag for flag, shown in flags.items() if shown]
