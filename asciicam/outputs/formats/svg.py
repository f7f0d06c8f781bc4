"""One frame as SVG. It stays text, and holds no script and no link, so that GitHub shows it."""

import html
import itertools
from base64 import b64encode
from collections.abc import Iterable, Iterator
from pathlib import Path

from rich.cells import cell_len

from asciicam.arrays import Array
from asciicam.errors import printable
from asciicam.image import Window
from asciicam.outputs.captions import caption_band
from asciicam.outputs.raster.fonts import BUNDLED_FONT, advance
from asciicam.outputs.writer import FileOptions, Writer
from asciicam.render.text import shapes
from asciicam.render.text.frame import TextFrame

CELL_WIDTH = 10
BASELINE = 0.35  # ems below the middle of a row
FONTS = "Hack, 'DejaVu Sans Mono', Menlo, 'Cascadia Mono', Consolas, 'Liberation Mono', monospace"
OWN_FONT = "asciicam"
WITHOUT_SHAPES = str.maketrans(dict.fromkeys(shapes.BRAILLE + shapes.BLOCKS, " "))


class SvgWriter(Writer[bytes]):
    def prepare(self, frame: TextFrame) -> bytes:
        return markup_of(frame, self.options, self.title).encode()

    def _write_frame(self, frame: TextFrame, document: bytes, time: float) -> None:
        self.destination.append(document)


def markup_of(frame: TextFrame, options: FileOptions, title: str = "") -> str:
    return "".join(f"{element}\n" for element in _Document(frame, options).elements(title))


class _Document:
    def __init__(self, frame: TextFrame, options: FileOptions) -> None:
        self._frame = frame
        self._options = options
        cols, rows = frame.size
        self._row_height = CELL_WIDTH * (cols / rows / frame.aspect if options.height else frame.cell_aspect)
        self._em = CELL_WIDTH / advance(options.font or BUNDLED_FONT)

    def elements(self, title: str) -> Iterator[str]:
        cols, rows = self._frame.size
        width, height = cols * CELL_WIDTH, rows * self._row_height
        shown_height = self._options.height or height
        size = f'width="{width * shown_height / height:g}" height="{shown_height:g}" viewBox="0 0 {width} {height:g}"'
        yield f'<svg xmlns="http://www.w3.org/2000/svg" {size} role="img">'
        yield f"<title>{html.escape(printable(title))}</title>"
        yield f"<style>{_font_face(self._options.font)}text{{white-space:pre;font-variant-ligatures:none}}</style>"
        if not self._options.transparent:
            yield f'<rect width="100%" height="100%" fill="#{bytes(self._frame.theme.paper).hex()}"/>'
        inks, grounds = self._frame.cell_colours()
        yield '<g shape-rendering="crispEdges">'  # or seams would show between cells
        yield from self._backgrounds(grounds)
        yield from self._shapes(inks)
        yield "</g>"
        fonts = f"{OWN_FONT}, {FONTS}" if self._options.font else FONTS
        yield f'<g font-family="{fonts}" font-size="{self._em:.4g}">'
        for row, text in enumerate(self._frame.text.translate(WITHOUT_SHAPES).splitlines()):
            yield self._row(row, text, inks[row])
        yield from self._caption()
        yield "</g>\n</svg>"

    def _backgrounds(self, grounds: Array) -> Iterator[str]:
        if self._frame.backgrounds is None:
            return
        for row, painted in enumerate(self._frame.backgrounds[..., 3]):
            for colour, run in _runs(_hex(grounds[row]), painted):
                if colour:
                    yield self._rect(run.start, row, len(run), colour)

    def _shapes(self, inks: Array) -> Iterator[str]:
        """A font's would leave seams, or be missing."""
        for row, text in enumerate(self._frame.text.splitlines()):
            for colour, run in _runs(_hex(inks[row]), map(shapes.rectangles, text)):
                if colour:
                    outlines = (self._outline(col, row, part) for col in run for part in shapes.rectangles(text[col]))
                    yield f'<path fill="#{colour}" d="{"".join(outlines)}"/>'

    def _outline(self, col: int, row: int, part: Window) -> str:
        left, right = ((col + x) * CELL_WIDTH for x in (part.left, part.right))
        top, bottom = ((row + y) * self._row_height for y in (part.top, part.bottom))
        return f"M{left:g} {top:g}H{right:g}V{bottom:g}H{left:g}z"

    def _row(self, row: int, text: str, inks: Array) -> str:
        """Each character is given its place, so columns stay straight whatever the font's width."""
        text = text.rstrip()
        spans = []
        for colour, run in _runs(_hex(inks), [char != " " for char in text]):
            places = " ".join(str(col * CELL_WIDTH) for col in run)
            characters = html.escape(text[run.start : run.stop], quote=False)
            spans.append(f'<tspan x="{places}" fill="#{colour}">{characters}</tspan>' if colour else characters)
        return f'<text y="{self._baseline(row):.6g}" xml:space="preserve">{"".join(spans)}</text>'

    def _caption(self) -> Iterator[str]:
        cols, rows = self._frame.size
        band = caption_band(self._frame.caption, self._frame.size)
        for row, line in enumerate(map(str.strip, band), rows - len(band)):
            cells = cell_len(line)
            yield self._rect((cols - cells) / 2 - 1, row, cells + 2, "000")
            place = f'x="{cols * CELL_WIDTH / 2:g}" y="{self._baseline(row):.6g}" textLength="{cells * CELL_WIDTH}"'
            look = 'text-anchor="middle" fill="#fff" style="unicode-bidi:plaintext"'
            yield f"<text {place} {look}>{html.escape(line)}</text>"

    def _rect(self, col: float, row: int, cols: int, colour: str) -> str:
        place = f'x="{col * CELL_WIDTH:g}" y="{row * self._row_height:g}"'
        return f'<rect {place} width="{cols * CELL_WIDTH}" height="{self._row_height:g}" fill="#{colour}"/>'

    def _baseline(self, row: int) -> float:
        return (row + 0.5) * self._row_height + BASELINE * self._em


def _font_face(font: Path | None) -> str:
    if font is None:
        return ""
    return f"@font-face{{font-family:{OWN_FONT};src:url(data:font/ttf;base64,{b64encode(font.read_bytes()).decode()})}}"


def _hex(colours: Array) -> list[str]:
    return colours.tobytes().hex(" ", 3).split()


def _runs(colours: list[str], shown: Iterable[object]) -> Iterator[tuple[str | None, range]]:
    """Neighbouring columns of one colour, which is None where it is not shown."""
    start = 0
    visible = (colour if shows else None for colour, shows in zip(colours, shown, strict=False))
    for colour, run in itertools.groupby(visible):
        stop = start + len(list(run))
        yield colour, range(start, stop)
        start = stop
