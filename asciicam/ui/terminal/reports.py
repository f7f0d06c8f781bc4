"""What a terminal reports about itself when queried: its background colour and its cell size."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from asciicam.options import MAX_CELL_ASPECT, MIN_CELL_ASPECT, Background

QUERIES = "\x1b]11;?\x1b\\\x1b[16t"
ESCAPE = "\x1b"
LUMA_WEIGHTS = (0.3, 0.59, 0.11)  # of red, green and blue
LIGHT_THRESHOLD = 0.5  # a background of more luma is light

_REPORT = re.compile(r"\x1b\]11;(?P<colour>[^\x07\x1b]*)(?:\x07|\x1b\\)|\x1b\[6;(?P<height>\d+);(?P<width>\d+)t")
_UNFINISHED_REPORT = re.compile(r"\x1b(\][^\x07\x1b]{0,64}\x1b?|\[(6[;\d]{0,12})?)?\Z")
_RGB = re.compile(r"rgba?:([0-9a-f]{1,4})/([0-9a-f]{1,4})/([0-9a-f]{1,4})", re.IGNORECASE)


@dataclass(frozen=True)
class Report:
    background: Background | None = None
    cell_aspect: float | None = None


class ReportFilter:
    """Takes the terminal's reports out of its input, however late they come, so they never pass for keys."""

    def __init__(self, on_report: Callable[[Report], None]) -> None:
        self._on_report = on_report
        self._held = ""  # what may be the start of a report

    def feed(self, text: str) -> str:
        """The keys in `text`. An empty one stands for a pause, after which a lone escape is the key."""
        if not text and self._held == ESCAPE:
            self._held = ""
            return ESCAPE
        keys = _REPORT.sub(self._take, self._held + text)
        unfinished = _UNFINISHED_REPORT.search(keys)
        self._held = unfinished[0] if unfinished else ""
        return keys.removesuffix(self._held)

    def _take(self, report: re.Match[str]) -> str:
        if report["width"]:
            self._on_report(Report(cell_aspect=cell_aspect(int(report["width"]), int(report["height"]))))
        elif rgb := _RGB.match(report["colour"]):
            channels = [int(digits, 16) / (16 ** len(digits) - 1) for digits in rgb.groups()]
            luma = sum(weight * channel for weight, channel in zip(LUMA_WEIGHTS, channels, strict=True))
            self._on_report(Report(background="light" if luma > LIGHT_THRESHOLD else "dark"))
        return ""


def cell_aspect(width: float, height: float) -> float | None:
    """None for the zeros or nonsense that some terminals give."""
    return height / width if width and MIN_CELL_ASPECT <= height / width <= MAX_CELL_ASPECT else None
