"""Every key once, with what it does. The bindings, the help and the hints are read from these."""

import signal
from collections.abc import Callable
from typing import NamedTuple, Protocol

from textual.binding import Binding

from asciicam.playback.player import Player
from asciicam.playback.sinks.capture import Capture
from asciicam.signals import exit_status
from asciicam.ui.controls import Controls
from asciicam.ui.stage import Stage
from asciicam.ui.zoom import KEY_STEP, PAN_SHARE, Zoom

SKIP_SECONDS = 5
SHIFT_SECONDS = 0.1  # of subtitles


class Target(Protocol):
    """What the keys act on."""

    player: Player
    controls: Controls
    zoom: Zoom
    capture: Capture
    stage: Stage

    def toggle_bars(self) -> None: ...

    def toggle_unicode(self) -> None: ...

    def turn_help(self) -> None: ...

    def hide_help(self) -> None: ...

    def action_suspend_process(self) -> None: ...

    def leave(self, status: int = 0) -> None: ...


class Key(NamedTuple):
    names: str  # Textual's, with commas between
    action: Callable[[Target], object]


class Legend(NamedTuple):
    keys: str
    text: str


class Row:
    """Keys that share a row of the help. `hint` is their word under the picture."""

    def __init__(self, label: str, help: str, *keys: Key, hint: str = "") -> None:
        self.legend = Legend(label, help)
        self.keys = keys
        self.hint = hint


# The two columns of the help.
# Under the kitty keyboard protocol the keypad has names of its own, such as add, divide, separator and decimal.
PICTURE = [
    Row(
        "+ -",
        "more, fewer columns",
        Key("plus,equals_sign,add,equal", lambda viewer: viewer.controls.change_cols(1)),
        Key("minus,subtract", lambda viewer: viewer.controls.change_cols(-1)),
        hint="size",
    ),
    Row(
        "z Z wheel",
        "zoom in, out",
        Key("z", lambda viewer: viewer.zoom.step(KEY_STEP)),
        Key("Z,shift+z", lambda viewer: viewer.zoom.step(1 / KEY_STEP)),
    ),
    Row(
        "Shift arrows",
        "pan; or drag",
        Key("shift+left", lambda viewer: viewer.zoom.pan(-PAN_SHARE, 0)),
        Key("shift+right", lambda viewer: viewer.zoom.pan(PAN_SHARE, 0)),
        Key("shift+up", lambda viewer: viewer.zoom.pan(0, -PAN_SHARE)),
        Key("shift+down", lambda viewer: viewer.zoom.pan(0, PAN_SHARE)),
    ),
    Row("w", "full width", Key("w", lambda viewer: viewer.zoom.toggle_full_width()), hint="full width"),
    Row("0", "fit the terminal", Key("0", lambda viewer: viewer.controls.fit())),
    Row("t", "next style", Key("t", lambda viewer: viewer.controls.next_style()), hint="style"),
    Row("p", "follow faces", Key("p", lambda viewer: viewer.controls.toggle_follow()), hint="follow"),
    Row("b", "leave the room out", Key("b", lambda viewer: viewer.controls.toggle_cutout()), hint="cutout"),
    Row("u", "braille or blocks", Key("u", lambda viewer: viewer.toggle_unicode())),
    Row("g", "next tint", Key("g", lambda viewer: viewer.controls.next_tint())),
    Row("c", "colour on, off", Key("c", lambda viewer: viewer.controls.toggle_colour()), hint="colour"),
    Row(
        "up down",
        "more, less detail",
        Key("up", lambda viewer: viewer.controls.change_detail(1)),
        Key("down", lambda viewer: viewer.controls.change_detail(-1)),
    ),
    Row("n", "next network", Key("n", lambda viewer: viewer.controls.next_network())),
    Row("e", "what the network sees", Key("e", lambda viewer: viewer.stage.toggle_edges())),
    Row("f", "mirror", Key("f", lambda viewer: viewer.controls.toggle_mirror())),
    Row("h", "hide the bars", Key("h", lambda viewer: viewer.toggle_bars())),
]
PLAYBACK = [
    Row("space", "pause", Key("space", lambda viewer: viewer.player.toggle_pause()), hint="pause"),
    Row(
        "left right",
        f"seek {SKIP_SECONDS} s",
        Key("left", lambda viewer: viewer.controls.skip(-SKIP_SECONDS)),
        Key("right", lambda viewer: viewer.controls.skip(SKIP_SECONDS)),
    ),
    Row(
        "PgUp PgDn",
        "a minute on, back",
        Key("pageup", lambda viewer: viewer.controls.page(1)),
        Key("pagedown", lambda viewer: viewer.controls.page(-1)),
        hint="page",
    ),
    Row(
        "Home End",
        "to the start, end",
        Key("home", lambda viewer: viewer.controls.home()),
        Key("end", lambda viewer: viewer.controls.end()),
    ),
    Row(
        ", .",
        "step one frame",
        Key("comma,separator", lambda viewer: viewer.player.step(-1)),
        Key("full_stop,decimal", lambda viewer: viewer.player.step(1)),
    ),
    Row(
        "[ ]",
        "slower, faster",
        Key("left_square_bracket", lambda viewer: viewer.player.change_speed(-1)),
        Key("right_square_bracket", lambda viewer: viewer.player.change_speed(1)),
    ),
    Row(
        "< >",
        "previous, next file",
        Key("less_than_sign", lambda viewer: viewer.controls.turn(-1)),
        Key("greater_than_sign", lambda viewer: viewer.controls.turn(1)),
        hint="file",
    ),
    Row("l", "loop this file", Key("l", lambda viewer: viewer.player.toggle_loop())),
    Row("m", "mute", Key("m", lambda viewer: viewer.player.toggle_mute())),
    Row(
        "/ *",
        "volume down, up",
        Key("slash,divide", lambda viewer: viewer.controls.change_volume(-1)),
        Key("asterisk,multiply", lambda viewer: viewer.controls.change_volume(1)),
    ),
    Row("j", "subtitle track", Key("j", lambda viewer: viewer.player.next_subtitles())),
    Row(
        "x X",
        "subs later, earlier",
        Key("x", lambda viewer: viewer.player.shift_subtitles(SHIFT_SECONDS)),
        Key("X,shift+x", lambda viewer: viewer.player.shift_subtitles(-SHIFT_SECONDS)),
    ),
    Row("#", "sound track", Key("number_sign", lambda viewer: viewer.player.next_sound())),
    Row("s", "save this frame", Key("s", lambda viewer: viewer.capture.save_frame()), hint="save"),
    Row("r", "record", Key("r", lambda viewer: viewer.capture.toggle_recording())),
    Row("?", "this help", Key("question_mark", lambda viewer: viewer.turn_help()), hint="help"),
    Row("q", "quit", Key("q", lambda viewer: viewer.leave()), hint="quit"),
]
UNLISTED = [
    Key("escape", lambda viewer: viewer.hide_help()),
    Key("ctrl+c", lambda viewer: viewer.leave(exit_status(signal.SIGINT))),
    Key("ctrl+z", lambda viewer: viewer.action_suspend_process()),
]

KEYS = [*(key for row in PICTURE + PLAYBACK for key in row.keys), *UNLISTED]
# With priority the app takes a key at once, so keys act in the order that they were typed.
BINDINGS = [Binding(key.names, f"press({index})", priority=True) for index, key in enumerate(KEYS)]
HINTS = {row.hint: Legend(row.legend.keys, row.hint) for row in PICTURE + PLAYBACK if row.hint}
