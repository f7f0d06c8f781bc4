"""The formats that can be saved, and the options that apply to each. Imports no library."""

from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import Any

from asciicam.errors import redact

MIN_FPS = 0.001
MAX_FPS = 240
MIN_HEIGHT = 16
MAX_HEIGHT = 8192

_MOVING = frozenset({"end", "fps"})
_DRAWN = frozenset({"height", "font"})


@dataclass(frozen=True)
class Format:
    writer: str  # by name, so that only the format in use loads its libraries
    options: frozenset[str]  # those that apply, of the ones that do not apply everywhere
    sound: bool = False
    plain: bool = False  # without colour, unless that is asked for
    max_fps: float = MAX_FPS  # browsers slow a faster animation down
    even_height: bool = False

    @property
    def moving(self) -> bool:
        """Whether it holds more than one frame."""
        return "fps" in self.options


FORMATS = {
    ".txt": Format("text:TextWriter", _MOVING, plain=True),
    ".ans": Format("text:AnsiWriter", _MOVING),
    ".cast": Format("text:CastWriter", _MOVING),
    ".html": Format("html:HtmlWriter", _MOVING | {"font"}),
    ".svg": Format("svg:SvgWriter", _DRAWN | {"transparent"}),
    ".png": Format("png:PngWriter", _DRAWN | {"transparent"}),
    ".gif": Format("gif:GifWriter", _MOVING | _DRAWN, max_fps=50),
    ".webp": Format("webp:WebpWriter", _MOVING | _DRAWN, max_fps=90),
    ".mp4": Format("mp4:Mp4Writer", _MOVING | _DRAWN, sound=True, even_height=True),
    ".webm": Format("webm:WebmWriter", _MOVING | _DRAWN, sound=True, even_height=True),
}
PIPE = FORMATS[".txt"]


def format_of(path: Path) -> Format:
    if path.suffix.lower() not in FORMATS:
        raise ValueError(redact(f"{path} must end in one of {' '.join(FORMATS)}"))
    return FORMATS[path.suffix.lower()]


def check_options(suffix: str, prefix: str = "", **options: Any) -> None:
    """Raises ValueError unless that format can do as it is asked. None and False ask for nothing.

    In the message, `prefix` stands before an option's name.
    """
    format = FORMATS[suffix.lower()]
    given = {name: value for name, value in options.items() if value is not None and value is not False}
    for name in given:
        if name not in format.options:
            takers = " ".join(other for other in FORMATS if name in FORMATS[other].options)
            raise ValueError(f"{prefix}{name} does not apply to {suffix}, only to {takers}")
    if "fps" in given and check_fps(given["fps"], prefix) > format.max_fps:
        raise ValueError(f"{prefix}fps must be at most {format.max_fps} for {suffix}, not {given['fps']:g}")
    if "height" in given and check_height(given["height"], prefix) % 2 and format.even_height:
        raise ValueError(f"{prefix}height must be even for {suffix}, not {given['height']}")


def check_fps(fps: Any, prefix: str = "") -> float:
    if not (isinstance(fps, Real) and MIN_FPS <= float(fps) <= MAX_FPS):
        raise ValueError(f"{prefix}fps must be a number from {MIN_FPS} to {MAX_FPS}, not {fps!r}")
    return float(fps)


def check_height(height: Any, prefix: str = "") -> int:
    if height not in range(MIN_HEIGHT, MAX_HEIGHT + 1):
        raise ValueError(f"{prefix}height must be a whole number from {MIN_HEIGHT} to {MAX_HEIGHT}, not {height!r}")
    return int(height)
