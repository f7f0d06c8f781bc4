"""Every key once: what it does, and how the help describes it."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from asciicam.ui.app import Viewer


class Key(NamedTuple):
    label: str
    help: str
    action: Callable[["Viewer", int], object]
    ways: dict[str, int] | None = None  # Textual's name for each key, and its direction; else the label


MORE, LESS = 1, -1
PICTURE = [
    Key(
        "+ -",
        "more, fewer columns",
        lambda app, way: app.controls.change_cols(way),
        {"plus": MORE, "equals_sign": MORE, "minus": LESS},
    ),
    Key("0", "fit the terminal", lambda app, _: app.controls.fit()),
    Key("t", "lines or shaded", lambda app, _: app.controls.toggle_style()),
    Key("c", "colour on, off", lambda app, _: app.controls.toggle_colour()),
    Key("up down", "more, less detail", lambda app, way: app.controls.change_detail(way), {"up": MORE, "down": LESS}),
    Key("n", "next network", lambda app, _: app.controls.next_network()),
    Key("e", "what the network sees", lambda app, _: app.toggle_edges()),
    Key("f", "mirror", lambda app, _: app.controls.toggle_mirror()),
    Key("s", "save this frame", lambda app, _: app.player.save_frame()),
]
PLAYBACK = [
    Key("space", "pause", lambda app, _: app.player.transport.toggle_pause()),
    Key("left right", "seek 5 s", lambda app, way: app.controls.skip(5 * way), {"left": LESS, "right": MORE}),
    Key(", .", "step one frame", lambda app, way: app.player.transport.step(way), {"comma": LESS, "full_stop": MORE}),
    Key(
        "[ ]",
        "slower, faster",
        lambda app, way: app.player.transport.change_speed(way),
        {"left_square_bracket": LESS, "right_square_bracket": MORE},
    ),
    Key("l", "loop", lambda app, _: app.player.transport.toggle_loop()),
    Key("m", "mute", lambda app, _: app.player.toggle_mute()),
    Key("r", "record", lambda app, _: app.player.toggle_recording()),
    Key("?", "this help", lambda app, way: app.toggle_help(way == MORE), {"question_mark": MORE, "escape": LESS}),
    Key("q", "quit", lambda app, _: app.leave()),
]
BY_NAME = {name: (key, way) for key in PICTURE + PLAYBACK for name, way in (key.ways or {key.label: 0}).items()}


def press(app: "Viewer", name: str) -> None:
    key, way = BY_NAME[name]
    key.action(app, way)
