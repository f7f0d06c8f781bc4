"""Cells to escape codes, with no Python loop over cells.

Each cell becomes a record of 32-bit words, padded with zero bytes that are dropped at the end.
"""

import sys
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from asciicam.arrays import Array
from asciicam.options import MAX_ROWS, Depth
from asciicam.render.text import palette

SPACE = ord(" ")
RESET = "\x1b[0m"
OWN_BACKGROUND = "\x1b[49m"
# The first code of each layer's eight basic colours, and how far on their bright kin are.
INK = 30
BACKGROUND = 40
BRIGHT = 60
NORMAL_INTENSITY = "22;"  # the Linux console makes a bright ink by turning bold on, and leaves it on


class Paints(NamedTuple):
    """The colours of a grid's cells."""

    inks: Array | None  # RGB
    backgrounds: Array | None  # RGBA
    depth: Depth


NO_PAINTS = Paints(None, None, "none")


def encode_rows(glyphs: Array, paints: Paints = NO_PAINTS) -> str:
    """Rows ended by newlines. Each sets its own colours, so that `head` and `less -R` can cut between them.

    A glyph of 0 is left out.
    """
    rows, cols = glyphs.shape
    lines = np.full((rows, cols + 1), ord("\n"), glyphs.dtype)
    lines[:, :cols] = _utf8(glyphs)
    if paints.inks is None:
        return lines.tobytes().translate(None, b"\0").decode()
    cells = np.arange(glyphs.size)
    row = np.arange(rows).repeat(cols)
    insertions = [(at + row.take(at), codes) for at, codes in _colour_codes(glyphs.ravel(), cells, row, paints)]
    return _splice(lines.ravel(), *insertions).replace(b"\n", RESET.encode() + b"\n").decode()


def encode_cells(glyphs: Array, paints: Paints, wanted: Array) -> str:
    """Paint the cells where `wanted` is true, for a grid in the terminal's top left corner."""
    cells = np.flatnonzero(wanted)
    if not len(cells):
        return ""
    y, x = np.divmod(cells, glyphs.shape[1])
    new_row = _firsts(y)
    skipped = np.diff(x, prepend=0) - 1
    jumps = np.flatnonzero(new_row)
    skips = np.flatnonzero((skipped > 0) & ~new_row)
    places = _numbered("\x1b[{};")[y[jumps] + 1], _numbered("{}H")[x[jumps] + 1]
    moves = [(jumps, np.hstack(places)), (skips, _numbered("\x1b[{}C").take(skipped[skips], axis=0))]
    text = glyphs.take(cells)
    colours = _colour_codes(text, cells, np.zeros_like(y), paints)
    return RESET + _splice(_utf8(text), *moves, *colours).decode() + RESET


def _utf8(glyphs: Array) -> Array:
    """Each one's bytes in one word."""
    return glyphs if glyphs.dtype == np.uint8 else _utf8_words(int(glyphs.max()).bit_length()).take(glyphs)


@cache
def _utf8_words(bits: int) -> Array:
    codes = range(min(1 << bits, sys.maxunicode + 1))
    return np.array([chr(code).encode(errors="replace") for code in codes], "S4").view(np.uint32)


def _colour_codes(text: Array, cells: Array, row: Array, paints: Paints) -> Iterator[tuple[Array, Array]]:
    """Positions in `text`, which those cells show, and the codes to put there. Each `row` starts from a reset."""
    if paints.inks is not None:
        inked = np.flatnonzero(text > SPACE)
        keys = _keys(paints.inks.reshape(-1, 3).take(cells.take(inked), axis=0), paints.depth)
        changes = np.flatnonzero(_firsts(keys) | _firsts(row.take(inked)))
        yield inked.take(changes), _codes(keys.take(changes), paints.depth, INK)
    if paints.backgrounds is not None:
        backgrounds = paints.backgrounds.reshape(-1, 4).take(cells, axis=0)
        keys = _keys(backgrounds, paints.depth)
        clear = backgrounds[:, 3] == 0
        keys[clear] = -1
        new_row = _firsts(row)
        changes = np.flatnonzero((_firsts(keys) | new_row) & ~clear)
        yield changes, _codes(keys.take(changes), paints.depth, BACKGROUND)
        cleared = np.flatnonzero(_firsts(clear) & ~new_row & clear)
        yield cleared, _numbered(OWN_BACKGROUND, 1).repeat(len(cleared), axis=0)


def _keys(colours: Array, depth: Depth) -> Array:
    """One number for each colour that the terminal can show."""
    if depth != "truecolor":
        return palette.nearest(colours, depth).astype(np.int32)
    red, green, blue = colours.T[:3].astype(np.int32)
    keys: Array = red << 16 | green << 8 | blue
    return keys


def _codes(keys: Array, depth: Depth, layer: int) -> Array:
    if depth != "truecolor":
        return _palette_codes(layer).take(keys, axis=0)
    codes = np.empty((len(keys), 5), np.uint32)
    codes[:, :2] = _numbered(f"\x1b[{layer + 8};2;", 1)
    for word, (shift, form) in enumerate([(16, "{};"), (8, "{};"), (0, "{}m")], start=2):
        codes[:, word] = _numbered(form, 256).take(keys >> shift & 255)
    return codes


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
def _palette_codes(layer: int) -> Array:
    dim = NORMAL_INTENSITY if layer == INK else ""
    basic = [f"\x1b[{dim}{layer + index}m" for index in range(8)]
    basic += [f"\x1b[{layer + BRIGHT + index}m" for index in range(8)]
    return _words(basic + [f"\x1b[{layer + 8};5;{index}m" for index in range(16, 256)])
