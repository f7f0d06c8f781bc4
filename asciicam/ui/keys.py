"""Every key once: what it does, and how the help describes it."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from asciicam.ui.app import Viewer


class Key(NamedTuple):
    label: str
    help: str
    actions: dict[str, Callable[["Viewer"], object]]  # by Textual's name for the key


PICTURE = [
    Key(
        "+ -",
        "more, fewer columns",
        {
            "plus": lambda app: app.controls.change_cols(1),
            "equals_sign": lambda app: app.controls.change_cols(1),
            "minus": lambda app: app.controls.change_cols(-1),
        },
    ),
    Key("0", "fit the terminal", {"0": lambda app: app.controls.fit()}),
    Key("t", "lines or shaded", {"t": lambda app: app.controls.toggle_style()}),
    Key("c", "colour on, off", {"c": lambda app: app.controls.toggle_colour()}),
    Key(
        "up down",
        "more, less detail",
        {"up": lambda app: app.controls.change_detail(1), "down": lambda app: app.controls.change_detail(-1)},
    ),
    Key("n", "next network", {"n": lambda app: app.controls.next_network()}),
    Key("e", "what the network sees", {"e": lambda app: app.toggle_edges()}),
    Key("f", "mirror", {"f": lambda app: app.controls.toggle_mirror()}),
    Key("s", "save this frame", {"s": lambda app: app.player.save_frame()}),
]
PLAYBACK = [
    Key("space", "pause", {"space": lambda app: app.player.transport.toggle_pause()}),
    Key(
        "left right",
        "seek 5 s",
        {"left": lambda app: app.controls.skip(-5), "right": lambda app: app.controls.skip(5)},
    ),
    Key(
        ", .",
        "step one frame",
        {
            "comma": lambda app: app.player.transport.step(-1),
            "full_stop": lambda app: app.player.transport.step(1),
        },
    ),
    Key(
        "[ ]",
        "slower, faster",
        {
            "left_square_bracket": lambda app: app.player.transport.change_speed(-1),
            "right_square_bracket": lambda app: app.player.transport.change_speed(1),
        },
    ),
    Key("l", "loop", {"l": lambda app: app.player.transport.toggle_loop()}),
    Key("m", "mute", {"m": lambda app: app.player.toggle_mute()}),
    Key("r", "record", {"r": lambda app: app.player.toggle_recording()}),
    Key(
        "?",
        "this help",
        {"question_mark": lambda app: app.toggle_help(), "escape": lambda app: app.toggle_help(False)},
    ),
    Key("q", "quit", {"q": lambda app: app.leave()}),
]
ACTIONS = {name: action for key in PICTURE + PLAYBACK for name, action in key.actions.items()}
