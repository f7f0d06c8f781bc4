"""The command line's grammar."""

import argparse
from pathlib import Path
from typing import NoReturn, get_args

from asciicam import options
from asciicam.cli import values
from asciicam.cli.values import within
from asciicam.errors import printable, redact

MAX_CAMERA = 999
MAX_FRAMES = 10**9
MAX_VOLUME = 100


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
    _add_new_options(parser)
    args = parser.parse_args(arguments)
    args.sources = [args.source] if args.source else []
    return args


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
        type=values.charset,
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
    add("--start", type=values.time, default=0.0, metavar="TIME", help="such as 90, 1:30 or 0:01:30.5")
    add("--frames", type=within(int, 1, MAX_FRAMES), metavar="N", help="stop after N frames")
    add("--loop", action="store_true", help="start again at the end")
    add("--mute", action="store_true", help="no sound, also in a saved .mp4")
    add("-o", "--output", type=values.output, metavar="FILE", help=f"save as {' '.join(options.EXTENSIONS)}")
    add("--force", action="store_true", help="replace FILE if it exists")


def _add_new_options(parser: Parser) -> None:
    add = parser.add_argument_group("framing, exports and films").add_argument
    add("--size", type=values.box, metavar="COLSxROWS", help="the largest grid that fits this box")
    add("--crop", type=values.crop, metavar="WxH+X+Y", help="in pixels of the picture as shown")
    add("--zoom", type=within(float, 1, options.MAX_ZOOM), default=1.0, metavar="Z", help="about the centre")
    add("--fill", action="store_true", help="cover the box or the terminal, cutting off the rest")
    add("--print", action="store_true", help="draw at the prompt and exit")
    add("--trim", action="store_true", help="no blank margins, no trailing spaces")
    add("--end", type=values.time, metavar="TIME")
    add("--fps", type=within(float, 0.01, 1000), metavar="N")
    add("--height", type=within(int, 16, 4320), metavar="PIXELS")
    add("--font", type=Path, metavar="FILE")
    add("--transparent", action="store_true")
    add("--virtual-camera", action="store_true")
    add("--subs", type=values.subtitles, metavar="FILE|N|off")
    add("--audio", type=values.track, metavar="N")
    add("--volume", type=within(int, 0, MAX_VOLUME), default=100, metavar="PERCENT")
