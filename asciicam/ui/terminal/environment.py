"""What the environment says about the terminal."""

import os

from asciicam.options import MAX_COLS, MAX_ROWS, Background, Depth
from asciicam.ui.terminal import descriptors

TRUECOLOR_TERMS = ("direct", "kitty", "ghostty", "alacritty", "wezterm", "foot")  # parts of names in TERM
TRUECOLOR_VARIABLES = ("XTERM_VERSION", "WT_SESSION")  # xterm and Windows Terminal set these, and no COLORTERM
LIGHT_COLOURS = ("7", "15")  # white and bright white, as COLORFGBG numbers them
PROMPT_ROWS = 2  # the command above the picture, and the next prompt below it


def is_terminal(descriptor: int) -> bool:
    """`isatty` would not do: on Windows it is true of NUL too."""
    try:
        os.get_terminal_size(descriptor)
    except OSError:
        return False
    return True


def is_screen(descriptor: int) -> bool:
    """Whether this is a terminal that can show the viewer."""
    return is_terminal(descriptor) and os.environ.get("TERM") not in ("dumb", "unknown")


def print_box(descriptor: int) -> tuple[int, int] | None:
    """The columns and rows that `--print` may fill: of the terminal, or of fzf's preview pane, which is a pipe."""
    if is_terminal(descriptor):
        cols, rows = descriptors.size(descriptor)
        rows -= PROMPT_ROWS
    else:
        try:
            cols, rows = int(os.environ["FZF_PREVIEW_COLUMNS"]), int(os.environ["FZF_PREVIEW_LINES"])
        except KeyError, ValueError:
            return None
    return max(1, min(cols, MAX_COLS)), max(1, min(rows, MAX_ROWS))


def colour_depth() -> Depth:
    """The most that the terminal can show."""
    depth = _claimed_depth()
    return "256" if depth == "truecolor" and in_gnu_screen() else depth  # it inherits the claim, and garbles the codes


def in_gnu_screen() -> bool:
    """Only TERM comes through ssh and sudo, and tmux may use the same one."""
    return "STY" in os.environ or (os.environ.get("TERM", "").startswith("screen") and "TMUX" not in os.environ)


def _claimed_depth() -> Depth:
    term = os.environ.get("TERM", "")
    if os.environ.get("COLORTERM", "").lower() in ("truecolor", "24bit") or os.name == "nt":
        return "truecolor"
    if any(name in term for name in TRUECOLOR_TERMS):
        return "truecolor"
    if term.startswith(("vt", "dumb")) or term.endswith(("-m", "-mono")):
        return "none"
    # A multiplexer inherits the variables but perhaps not the colours, and has its own TERM.
    if term.startswith("xterm") and any(map(os.environ.get, TRUECOLOR_VARIABLES)):
        return "truecolor"
    return "256" if "256" in term else "16"


def shown_colour() -> Depth:
    return colour_depth() if wants_colour() else "none"


def wants_colour() -> bool:
    return not os.environ.get("NO_COLOR")


def background() -> Background:
    """A guess, for terminals that do not answer when asked."""
    return "light" if os.environ.get("COLORFGBG", "").rpartition(";")[2] in LIGHT_COLOURS else "dark"
