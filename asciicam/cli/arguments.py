"""The command line's grammar."""

import argparse
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NoReturn, TypeVar, get_args

from asciicam import options
from asciicam.errors import printable, redact

MAX_CAMERA = 999
MAX_FRAMES = 10**9

Number = TypeVar("Number", int, float)


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """One line, with no password from a stray URL."""
        message = redact(printable(message))
        self.exit(2, f"{self.prog}: {message}; see --help\n")


def parse(arguments: list[str]) -> argparse.Namespace:
    parser = Parser(
        prog="asciicam",
        usage="asciicam (SOURCE | --webcam [N] | --demo | --info) [options]",
        description="Draw a webcam, a video or a picture in ASCII, each character chosen by a neural network.",
        epilog="In a terminal it opens a viewer: press ? there for the keys. Into a pipe it writes every frame.",
    )
    _add_source_options(parser)
    _add_picture_options(parser)
    _add_playing_options(parser)
    return parser.parse_args(arguments)


def _add_source_options(parser: Parser) -> None:
    add = parser.add_argument_group("what to show").add_mutually_exclusive_group(required=True).add_argument
    add("source", nargs="?", metavar="SOURCE", help="a video, a picture, a URL, or - for standard input")
    add("--webcam", nargs="?", const=0, type=within(int, 0, MAX_CAMERA), metavar="N", help="camera N, or the first")
    add("--demo", action="store_true", help="a generated, moving scene")
    add("--info", action="store_true", help="versions, models, devices, cameras and the terminal")


def _add_picture_options(parser: Parser) -> None:
    add = parser.add_argument_group("the picture").add_argument
    cols = within(int, options.MIN_COLS, options.MAX_COLS)
    add("--cols", type=cols, metavar="N", help="8 to 1000 (default: fit the terminal, or 100 without one)")
    add("--style", choices=get_args(options.Style), help="default: lines, or what a model file draws")
    add("--color", choices=["auto", *get_args(options.Depth)], default="auto", help="auto is none in a pipe")
    add("--background", choices=["auto", *get_args(options.Background)], default="auto")
    add(
        "--charset",
        type=_charset,
        default=options.PRINTABLE,
        metavar="CHARS",
        help="only these, and the space",
    )
    detail = within(int, -options.MAX_DETAIL, options.MAX_DETAIL)
    add(
        "--detail",
        type=detail,
        default=0,
        metavar="N",
        help="-5 to 5: fewer or more lines, softer or sharper",
    )
    aspect = within(float, options.MIN_CELL_ASPECT, options.MAX_CELL_ASPECT)
    add(
        "--cell-aspect",
        type=aspect,
        metavar="X",
        help="cell height over width (default: ask the terminal, or 2)",
    )
    add("--mirror", action=argparse.BooleanOptionalAction, help="default: a camera is mirrored")
    add("--spaced", action="store_true", help="square cells, with a space after each character")
    add("--model", default="compact", help="compact (the default), inception, or FILE.onnx")
    add("--device", choices=get_args(options.Device), default="auto", help="auto takes the fastest")


def _add_playing_options(parser: Parser) -> None:
    add = parser.add_argument_group("playing and saving").add_argument
    add("--start", type=_time, default=0.0, metavar="TIME", help="such as 90, 1:30 or 0:01:30.5")
    add("--frames", type=within(int, 1, MAX_FRAMES), metavar="N", help="stop after N frames")
    add("--loop", action="store_true", help="start again at the end")
    add("--mute", action="store_true", help="no sound, also in a saved .mp4")
    add("-o", "--output", type=_output, metavar="FILE", help=f"save as {' '.join(options.EXTENSIONS)}")
    add("--force", action="store_true", help="replace FILE if it exists")


def within(kind: Callable[[str], Number], least: Number, most: Number) -> Callable[[str], Number]:
    def convert(text: str) -> Number:
        with suppress(ValueError):
            if least <= (number := kind(text)) <= most:
                return number
        raise argparse.ArgumentTypeError(
            f"must be a {'whole ' * (kind is int)}number from {least} to {most}, not {text}"
        )

    return convert


def _time(text: str) -> float:
    if not re.fullmatch(r"(\d{1,6}:){0,2}(\d{1,9}\.?\d*|\.\d+)", text):
        raise argparse.ArgumentTypeError(f"must be seconds, M:SS or H:MM:SS, not {text}")
    return sum(float(part) * 60.0**place for place, part in enumerate(reversed(text.split(":"))))


def _charset(text: str) -> str:
    try:
        return options.check_charset(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(error) from None


def _output(text: str) -> Path:
    if Path(text).suffix.lower() not in options.EXTENSIONS:
        raise argparse.ArgumentTypeError(f"{text} must end in one of {' '.join(options.EXTENSIONS)}")
    return Path(text)
