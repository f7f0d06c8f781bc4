"""The ways of drawing. To add one, write NAME.py here with its `STYLE`, and add NAME to `options.StyleName`."""

from functools import cache
from importlib import import_module
from typing import get_args

from asciicam import options
from asciicam.render.styles.style import Style


@cache
def table() -> dict[options.StyleName, type[Style]]:
    return {name: import_module(f"{__name__}.{name}").STYLE for name in get_args(options.StyleName)}
