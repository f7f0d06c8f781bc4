"""Cells to escape codes, with no Python loop over cells.

Each cell becomes a record of 32-bit words, padded with zero bytes that are dropped at the end.
"""

from collections.abc import Iterable
from functools import cache

import numpy as np

from asciicam.arrays import Array
from asciicam.options import MAX_ROWS, Depth
from asciicam.render import palette

SPACE = ord(" ")
RESET = "\x1b[0m"


def encode_rows(glyphs: Array, colours: Array | None, depth: Depth) -> str:
    """Rows ended by newlines. Each sets its own colours, so that `head` and `less -R` can cut between them."""
    rows, cols = glyphs.shape
    lines = np.full((rows, cols + 1), ord("\n"), np.uint8)
    lines[:, :cols] = glyphs
    if colours is None:
        return lines.tobytes().decode("ascii")
    inked = np.flatnonzero(glyphs != SPACE)
    row = inked // cols
    changes, codes = _colour_changes(colours.reshape(-1, 3).take(inked, axis=0), depth, row)
    text = _splice(lines.ravel(), ((inked + row).take(changes), codes))
    return text.replace(b"\n", RESET.encode() + b"\n").decode("ascii")


def encode_cells(glyphs: Array, colours: Array | None, depth: Depth, wanted: Array) -> str:
    """Paint the cells where `wanted` is true, for a grid in the terminal's top left corner.

    A glyph beyond ASCII is given as its UTF-8 bytes in one uint32.
    """
    cells = np.flatnonzero(wanted)
    if not len(cells):
        return ""
    y, x = np.divmod(cells, glyphs.shape[1])
    new_row = _firsts(y)
    skipped = np.diff(x, prepend=0) - 1
    jumps = np.flatnonzero(new_row)
    skips = np.flatnonzero((skipped > 0) & ~new_row)
    places = _numbered("\x1b[{};")[y[jumps] + 1], _numbered("{}H")[x[jumps] + 1]
    insertions = [(jumps, np.hstack(places)), (skips, _numbered("\x1b[{}C").take(skipped[skips], axis=0))]
    text = glyphs.take(cells)
    if colours is not None:
        inked = np.flatnonzero(text != SPACE)
        changes, codes = _colour_changes(colours.reshape(-1, 3).take(cells[inked], axis=0), depth)
        insertions.append((inked[changes], codes))
    return RESET + _splice(text, *insertions).decode() + RESET


def _colour_changes(inks: Array, depth: Depth, row: Array | int = 0) -> tuple[Array, Array]:
    """Where an ink differs from the one before it or starts a row, and the code that sets it."""
    if depth == "truecolor":
        red, green, blue = inks.T.astype(np.int32)
        keys = red << 16 | green << 8 | blue
    else:
        keys = palette.nearest(inks, depth).astype(np.int32)
    changes = _firsts(keys + (row << 24)).nonzero()[0]
    if depth != "truecolor":
        return changes, _palette_codes().take(keys.take(changes), axis=0)
    codes = np.empty((len(changes), 5), np.uint32)
    codes[:, :2] = _numbered("\x1b[38;2;", 1)
    for word, (channel, form) in enumerate([(red, "{};"), (green, "{};"), (blue, "{}m")], start=2):
        codes[:, word] = _numbered(form, 256).take(channel.take(changes))
    return changes, codes


def _firsts(values: Array) -> Array:
    """Where each run of equal values begins."""
    firsts = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=firsts[1:])
    return firsts


def _splice(text: Array, *insertions: tuple[Array, Array]) -> bytes:
    """Put each (positions, one row of words per position) in front of those characters of `text`."""
    words = np.ones(len(text), np.intp)
    for positions, codes in insertions:
        words[positions] += codes.shape[1]
    ends = np.cumsum(words)
    spliced = np.empty(ends[-1], np.uint32)
    spliced[ends - 1] = text
    starts = ends - words
    for positions, codes in insertions:
        at = starts.take(positions)
        for word, column in enumerate(codes.T):
            spliced[at + word] = column
        starts[positions] = at + codes.shape[1]
    return spliced.tobytes().translate(None, b"\0")


def _words(codes: Iterable[str]) -> Array:
    padded = np.array([code.encode() for code in codes])
    return padded.astype(f"S{-(-padded.itemsize // 4) * 4}").view(np.uint32).reshape(len(padded), -1)


@cache
def _numbered(form: str, count: int = MAX_ROWS + 1) -> Array:
    return _words(form.format(number) for number in range(count))


@cache
def _palette_codes() -> Array:
    basic = [f"\x1b[{code}m" for code in (*range(30, 38), *range(90, 98))]
    return _words(basic + [f"\x1b[38;5;{index}m" for index in range(16, 256)])
