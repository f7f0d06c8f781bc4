"""The two lines under the picture. All text is built from parts, never parsed as markup."""

from pathlib import Path
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size
from rich.text import Text
from textual import events
from textual.widget import Widget

from asciicam.errors import printable
from asciicam.options import FULL_VOLUME, LINE_STYLES, clock_time
from asciicam.outputs.captions import caption_lines
from asciicam.playback.player import Player, Status
from asciicam.playback.task import Rendered
from asciicam.render.text.theme import Theme
from asciicam.ui import keys
from asciicam.ui.controls import Controls

# In columns.
MIN_NAME_WIDTH = 8
TIMELINE_NEEDS = 60
ALL_HINTS_NEED = 120  # beside a timeline

ALERT = "bold red"
MESSAGE = "bold"
WHOLE_RATES_FROM = 9.5  # a lower frame rate is shown to two digits


class Symbols(NamedTuple):
    separator: str
    played: str
    unplayed: str
    ellipsis: str


UNICODE = Symbols(" · ", "━", "─", "…")
ASCII = Symbols(" | ", "=", "-", "...")


class Bar(Widget):
    """One row about the player, which is sent to the terminal only when it changes."""

    def __init__(self, player: Player, controls: Controls, unicode: bool) -> None:
        super().__init__()
        self._player = player
        self._controls = controls
        self._zoom = controls.zoom
        self._symbols = UNICODE if unicode else ASCII
        self._text = Text()

    @property
    def _theme(self) -> Theme:
        return self._player.renderer.theme

    def render(self) -> Text:
        return self._text

    def say(self, message: str) -> None:
        self._set(Text.assemble(" ", (message, MESSAGE)))

    def _with_ellipsis(self, text: str, width: int) -> str:
        ellipsis = self._symbols.ellipsis
        return set_cell_size(text, width - len(ellipsis)).rstrip() + ellipsis

    def _set(self, text: Text) -> None:
        if text != self._text:
            self._text = text
            self.refresh()


class StatusBar(Bar):
    """The source and its flags on the left, and how it is being drawn on the right."""

    def describe(self, frame_rate: float, alerts: dict[str, bool], edges: bool) -> None:
        status = self._player.status
        name = Text.assemble(" ", (status.name, "bold"))
        flags = Text.assemble(
            *((f"  {alert}", ALERT) for alert, shown in alerts.items() if shown),
            *((f"  {flag}", self._theme.accent) for flag in self._flags(status, edges)),
        )
        facts = self._facts(status, self._player.latest, frame_rate) if self._player.latest else []
        # In a narrow terminal the last facts give way whole.
        for count in reversed(range(len(facts) + 1)):
            right = Text(f"  {self._symbols.separator.join(facts[:count])} ", self._theme.quiet)
            room = self.size.width - flags.cell_len - right.cell_len
            if room >= MIN_NAME_WIDTH:
                break
        if name.cell_len > max(MIN_NAME_WIDTH, room):
            name.plain = self._with_ellipsis(name.plain, max(MIN_NAME_WIDTH, room))
        self._set(Text.assemble(name, flags, " " * (room - name.cell_len), right))

    def _flags(self, status: Status, edges: bool) -> list[str]:
        settings = self._player.renderer
        zoom = self._player.viewport.zoom
        moving = not status.still
        scrolled = self._zoom.scrolled
        fetched = self._player.lookout.fetched
        latest = self._player.latest
        is_blank = latest is not None and latest.renderer.cutout and not latest.text.marked.any()
        understudy = self._player.understudy
        waiting = printable(Path(understudy.covers_for or "").name)
        flags = {
            f"{status.position + 1}/{status.inputs}": status.inputs > 1,
            "failed": status.failed,
            "opening...": latest is None and status.progress is None and not status.failed,
            f"drawing {status.progress or 0:.0%}": status.progress is not None,
            f"fetching {fetched or 0:.0%}": fetched is not None,
            f"loading {waiting}" if understudy.is_trying else f"{waiting} when paused": bool(waiting),
            settings.style: True,
            "canny": settings.edges == "canny" and settings.style in LINE_STYLES,
            "follow" if self._player.viewport.follows else "follow by hand": settings.follow,
            "cutout: nobody there" if is_blank and fetched is None else "cutout": settings.cutout,
            "unicode": settings.unicode,
            printable(settings.tint or ""): settings.tint is not None,
            f"zoom {round(zoom, 1):g}": zoom != 1,
            f"{scrolled or 0:.0%} down": scrolled is not None and not moving,
            "end": moving and status.ended,
            "paused": moving and status.paused and not status.ended,
            f"{status.speed:g}x": moving and status.speed != 1,
            "loop": moving and status.loop,
            "loop list": status.loop_list,
            "muted": status.muted and status.has_sound,
            f"volume {status.volume}%": status.volume != FULL_VOLUME and status.has_sound,
            f"detail {settings.detail:+}": settings.detail != 0,
            "edges": edges,
        }
        return [flag for flag, shown in flags.items() if shown]

    def _facts(self, status: Status, latest: Rendered, frame_rate: float) -> list[str]:
        cols, rows = latest.text.size
        shrunk = not self._controls.fitting and cols < latest.wanted_cols
        facts = [f"{cols}x{rows} ({latest.wanted_cols} won't fit)" if shrunk else f"{cols}x{rows}"]
        if frame_rate and not (status.still or status.paused or status.ended):
            facts.append(f"{frame_rate:.0f} fps" if frame_rate >= WHOLE_RATES_FROM else f"{frame_rate:.2g} fps")
        network = latest.renderer.network
        return [*facts, printable(Path(network.name).name), network.device] if network else facts


class HintBar(Bar):
    """A message if there is one, or else the timeline and the main keys."""

    _track = range(0)  # the columns in which a click seeks

    def wrap(self, message: str) -> tuple[str, str]:
        """Its parts for the row above, which only a long one needs, and for this one."""
        width = self.size.width - 1  # after the margin
        if cell_len(message) <= width or width <= len(self._symbols.ellipsis):
            return "", message
        upper, lower, *rest = *caption_lines(message, width), "", ""
        if any(rest):
            lower = self._with_ellipsis(lower, width)
        return upper, lower

    def describe(self, message: str) -> None:
        self._track = range(0)
        duration = self._player.status.duration
        if message:
            self.say(message)
        elif duration and self.size.width >= TIMELINE_NEEDS:
            self._set(self._timeline(duration, self._hints(brief=self.size.width < ALL_HINTS_NEED)))
        else:
            hints = self._hints(brief=False)
            self._set(Text.assemble(" ", hints if hints.cell_len < self.size.width else self._hints(brief=True)))

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if event.x in self._track and (duration := self._player.status.duration):
            self._player.seek(duration * (event.x - self._track.start) / len(self._track))

    def _hints(self, brief: bool) -> Text:
        status = self._player.status
        words = ["style", "file" if status.inputs > 1 else "size"]
        if self._zoom.sliver:
            words.insert(0, "full width")
        elif status.still and self._zoom.scrolled is not None:
            words.insert(0, "page")
        if status.camera:
            words = ["follow", "cutout", "style", *([] if brief else [words[-1], "save", "pause"])]
        elif not brief:
            words += ["colour", "save"]
            if not status.still:
                words.append("pause")
        hints = [keys.HINTS[word] for word in [*words, "help", "quit"]]
        accent, quiet = self._theme.accent, self._theme.quiet
        return Text("  ").join(Text.assemble((hint.keys, accent), (f" {hint.text}", quiet)) for hint in hints)

    def _timeline(self, duration: float, hints: Text) -> Text:
        position = max(0, min(self._player.status.time, duration))
        total = clock_time(duration)
        before = Text(f" {clock_time(position).rjust(len(total))} ")
        after = Text.assemble((f" {total}   ", self._theme.quiet), hints)
        last_column = self.size.width - 1  # left blank, as a margin
        self._track = range(before.cell_len, last_column - after.cell_len)
        played = round(len(self._track) * position / duration)
        return Text.assemble(
            before,
            (self._symbols.played * played, self._theme.accent),
            (self._symbols.unplayed * (len(self._track) - played), self._theme.quiet),
            after,
        )
