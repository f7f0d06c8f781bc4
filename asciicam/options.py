"""The choices and limits that the command line and the library share. Imports no library."""

import os
from typing import Literal, NamedTuple

# Plain aliases, whose values `get_args` lists. Each style is a file in render/styles, and the viewer keeps this order.
StyleName = Literal["lines", "glow", "comic", "shaded", "painted"]
Depth = Literal["truecolor", "256", "16", "none"]
Background = Literal["dark", "light"]
Device = Literal["auto", "cpu", "gpu"]
Edges = Literal["learned", "canny"]
type Rgb = tuple[int, int, int]
type StrPath = str | os.PathLike[str]

PRINTABLE = "".join(map(chr, range(32, 127)))
NAME_FIELD = "{name}"  # in an output's path, it stands for the input's name
SHIPPED_MODELS = ("compact", "inception")
PAINTING_STYLES = ("glow", "comic", "painted")  # they colour the cells' backgrounds
LINE_STYLES = ("lines", "glow", "comic")
DEFAULT_STYLE: StyleName = "lines"  # of the library
PHOSPHORS = {"green": (51, 255, 51), "amber": (255, 176, 0)}  # the tints of old screens
DEFAULT_COLS = 100
MIN_COLS = 8
MAX_COLS = 1000
MAX_ROWS = 4000
MIN_CELL_ASPECT = 0.5
MAX_CELL_ASPECT = 4.0
MAX_ZOOM = 1000
FULL_VOLUME = 100  # percent
USUAL_FPS = 30  # of frames that state no rate
USUAL_PERIOD = 1 / USUAL_FPS
MAX_DETAIL = 5  # steps either side of the default
MAX_PIXELS = 210_000_000  # in a picture or a video frame; phones take up to 16384 x 12288
MAX_PREPARED_PIXELS = 72_000_000  # the cells of a grid times the pixels that the model wants for each


class Percent(NamedTuple):
    """Of a source's duration."""

    value: float


type Position = float | Percent  # in seconds, unless it says so


def clock_seconds(text: str) -> float:
    """Of a time such as 90, 1:30 or 0:01:30.5."""
    return sum(float(part) * 60.0**place for place, part in enumerate(reversed(text.split(":"))))


def clock_time(seconds: float) -> str:
    minutes, seconds = divmod(int(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"


def tint_colour(tint: str) -> Rgb:
    if tint.lower() in PHOSPHORS:
        return PHOSPHORS[tint.lower()]
    from PIL import ImageColor

    try:
        red, green, blue, *_ = (min(level, 255) for level in ImageColor.getrgb(tint))
    except ValueError:
        raise ValueError(f"must be green, amber, a CSS colour's name or #rrggbb, not {tint!a}") from None
    return red, green, blue


def check_without(without: str, charset: str = PRINTABLE) -> str:
    if " " in without:
        raise ValueError("cannot hold the space, which every drawing needs")
    if not set(charset) - set(without) - {" "}:
        raise ValueError("leaves no character to draw with")
    return without


def check_charset(charset: str) -> str:
    if strangers := sorted(set(charset) - set(PRINTABLE)):
        raise ValueError(f"must hold printable ASCII characters only, not {''.join(strangers)!a}")
    if not charset.strip():
        raise ValueError("must hold at least one character besides the space")
    return charset
