"""The values that options take, from their text. Each says what it expected if that is wrong."""

import re
from argparse import ArgumentTypeError
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from asciicam import options
from asciicam.outputs.formats import format_of

MAX_TRACK = 999
MAX_CAMERA = 999


def within[Number: (int, float)](kind: Callable[[str], Number], least: Number, most: Number) -> Callable[[str], Number]:
    def convert(text: str) -> Number:
        with suppress(ValueError):
            if least <= (number := kind(text)) <= most:
                return number
        noun = "whole number" if kind is int else "number"
        raise ArgumentTypeError(f"must be a {noun} from {least} to {most}, not {text}")

    return convert


track = within(int, 1, MAX_TRACK)


def camera(text: str) -> int:
    if re.fullmatch(r"-?\d*", text):
        return within(int, 0, MAX_CAMERA)(text)
    from asciicam.sources.camera.discovery import number_at

    if (number := number_at(Path(text))) is None:
        raise ArgumentTypeError(f"must be a camera's number or lead to a device such as /dev/video2, not {text}")
    return number


def time(text: str) -> options.Position:
    if text.endswith("%"):
        return options.Percent(within(float, 0.0, 100.0)(text[:-1]))
    if not re.fullmatch(r"(\d{1,6}:){0,2}(\d{1,9}\.?\d*|\.\d+)", text):
        raise ArgumentTypeError(f"must be seconds, M:SS, H:MM:SS or a percentage, not {text}")
    return options.clock_seconds(text)


def checked(check: Callable[[str], object]) -> Callable[[str], str]:
    """Text that `check` raises no ValueError for."""

    def convert(text: str) -> str:
        try:
            check(text)
        except ValueError as error:
            raise ArgumentTypeError(error) from None
        return text

    return convert


charset = checked(options.check_charset)
without = checked(options.check_without)
tint = checked(lambda text: text == "off" or options.tint_colour(text))
_output_name = checked(lambda text: format_of(Path(text)))


def output(text: str) -> Path:
    return Path(_output_name(text))


def box(text: str) -> tuple[int, int]:
    """Columns and rows."""
    if match := re.fullmatch(r"(\d{1,9})[xX](\d{1,9})", text):
        cols, rows = map(int, match.groups())
        if 1 <= cols <= options.MAX_COLS and 1 <= rows <= options.MAX_ROWS:
            return cols, rows
    raise ArgumentTypeError(f"must be COLSxROWS, from 1x1 to {options.MAX_COLS}x{options.MAX_ROWS}, not {text}")


def crop(text: str) -> tuple[int, int, int, int]:
    """Width, height, left and top."""
    if match := re.fullmatch(r"(\d{1,7})[xX](\d{1,7})\+(\d{1,7})\+(\d{1,7})", text):
        width, height, left, top = map(int, match.groups())
        if width and height:
            return width, height, left, top
    raise ArgumentTypeError(f"must be WxH+X+Y in pixels, such as 640x480+100+0, not {text}")


def subtitles(text: str) -> Path | int | str:
    """Text is `off` or a language. A file whose name is a number, or `off`, can be given as `./1`."""
    from asciicam.sources.subtitles.subtitles import is_language

    if re.fullmatch(r"-?\d*", text):
        return track(text)
    return text if text == "off" or is_language(text) else Path(text)
