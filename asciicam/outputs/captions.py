"""Captions as rows of a terminal's cells."""

import re
import unicodedata
from functools import lru_cache

from asciicam.arrays import Size
from asciicam.sources.subtitles.markup import LRM, RIGHT_TO_LEFT, RLM

CUT_SHORT = "…"
# What would drive a terminal or spoil a file: control characters but the newline, and what is no character at all.
_UNSAFE = re.compile("[\0-\t\v-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")


def caption_lines(text: str, cols: int) -> list[str]:
    """Wrapped to that many cells, of which a wide character takes two."""
    return list(_wrapped(text, cols)) if text else []


def caption_band(text: str, size: Size) -> list[str]:
    """Whole rows, to stand in place of the last ones of a grid of that size."""
    if not text:
        return []
    from rich.cells import cell_len, set_cell_size

    cols, rows = size
    lines = caption_lines(text, cols)
    if len(lines) > rows:
        lines[rows - 1 :] = [set_cell_size(lines[rows - 1], cols - 1).rstrip() + CUT_SHORT]
    return [set_cell_size(" " * ((cols - cell_len(line)) // 2) + line, cols) for line in lines]


@lru_cache(maxsize=16)
def _wrapped(text: str, cols: int) -> tuple[str, ...]:
    # Most conversions have no caption, and start sooner without Rich.
    from rich.console import Console
    from rich.text import Text

    safe = unicodedata.normalize("NFC", _UNSAFE.sub(" ", text))
    console = Console()
    rows: list[str] = []
    for line in safe.split("\n"):
        mark = _direction(line)
        for row in filter(None, (part.plain.strip() for part in Text(line).wrap(console, cols, overflow="fold"))):
            rows.append(row if _direction(row) == mark else mark + row)
    return tuple(rows)


def _direction(text: str) -> str:
    """As a mark. The first letter decides, so a line's later rows need the mark to keep its direction."""
    strong = (kind for kind in map(unicodedata.bidirectional, text) if kind in ("L", *RIGHT_TO_LEFT))
    return RLM if next(strong, None) in RIGHT_TO_LEFT else LRM
