"""Every key once, as a Textual binding to one of the viewer's actions. The help and the hints are read from these."""

from typing import NamedTuple

from textual.binding import Binding


def _bind(keys: str, action: str, hint: str, help: str, label: str | None = None) -> Binding:
    # With priority the app takes a key at once, so keys act in the order that they were typed.
    return Binding(keys, action, description=hint, tooltip=help, key_display=label or keys, priority=True)


# The two columns of the help. Bindings with the same help share a row.
# Under the kitty keyboard protocol the keypad has names of its own: add, subtract, equal, separator and decimal.
PICTURE = [
    _bind("plus,equals_sign,add,equal", "change_cols(1)", "size", "more, fewer columns", label="+"),
    _bind("minus,subtract", "change_cols(-1)", "size", "more, fewer columns", label="-"),
    _bind("0", "fit", "fit", "fit the terminal"),
    _bind("t", "next_style", "style", "next style"),
    _bind("c", "toggle_colour", "colour", "colour on, off"),
    _bind("up", "change_detail(1)", "detail", "more, less detail"),
    _bind("down", "change_detail(-1)", "detail", "more, less detail"),
    _bind("n", "next_network", "network", "next network"),
    _bind("e", "toggle_edges", "edges", "what the network sees"),
    _bind("f", "toggle_mirror", "mirror", "mirror"),
    _bind("s", "save_frame", "save", "save this frame"),
]
PLAYBACK = [
    _bind("space", "toggle_pause", "pause", "pause"),
    _bind("left", "skip(-5)", "seek", "seek 5 s"),
    _bind("right", "skip(5)", "seek", "seek 5 s"),
    _bind("comma,separator", "step(-1)", "step", "step one frame", label=","),
    _bind("full_stop,decimal", "step(1)", "step", "step one frame", label="."),
    _bind("left_square_bracket", "change_speed(-1)", "speed", "slower, faster", label="["),
    _bind("right_square_bracket", "change_speed(1)", "speed", "slower, faster", label="]"),
    _bind("l", "toggle_loop", "loop", "loop"),
    _bind("m", "toggle_mute", "mute", "mute"),
    _bind("r", "toggle_recording", "record", "record"),
    _bind("question_mark", "toggle_help", "help", "this help", label="?"),
    _bind("q", "leave", "quit", "quit"),
]
UNLISTED = [
    Binding("escape", "close_help", priority=True),
    Binding("ctrl+c", "interrupt", priority=True),
    Binding("ctrl+z", "suspend_process", priority=True),
]
BINDINGS = [*PICTURE, *PLAYBACK, *UNLISTED]


class Legend(NamedTuple):
    keys: str
    text: str


def help_rows(bindings: list[Binding]) -> list[Legend]:
    texts = dict.fromkeys(binding.tooltip for binding in bindings)
    return [Legend(_labels([binding for binding in bindings if binding.tooltip == text]), text) for text in texts]


def hint(action: str) -> Legend:
    """The keys of an action, whatever its arguments, and a word for it."""
    bindings = [binding for binding in BINDINGS if binding.action.partition("(")[0] == action]
    return Legend(_labels(bindings), bindings[0].description)


def _labels(bindings: list[Binding]) -> str:
    return " ".join(binding.key_display or binding.key for binding in bindings)
