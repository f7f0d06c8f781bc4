"""The ways of drawing. To add one, write NAME.py here with its `STYLE`, and add NAME to `options.StyleName`."""

from functools import cache
from importlib import import_module
from typing import get_args

from asciicam import options
from asciicam.render.settings import Settings
from asciicam.render.styles.style import Style


@cache
def table() -> dict[options.StyleName, type[Style]]:
    return {name: import_module(f"{__name__}.{name}").STYLE for name in get_args(options.StyleName)}


def automatic(settings: Settings, artwork: bool) -> options.StyleName:
    """The one that shows the subject best. `artwork` is a drawing or a logo, which has no need of a background."""
    plain = settings.color in ("16", "none") or settings.trim or settings.charset != options.PRINTABLE
    if artwork or plain:
        return "lines"
    return "comic" if settings.theme.on_paper else "glow"
