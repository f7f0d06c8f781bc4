"""One self-contained page that plays. Most frames are stored as their difference from the one before."""

import html
import json
import zlib
from base64 import b64encode
from pathlib import Path
from string import Template

import numpy as np

from asciicam.arrays import Array
from asciicam.outputs.captions import caption_band
from asciicam.outputs.raster.fonts import BUNDLED_FONT, advance
from asciicam.outputs.writer import Writer
from asciicam.render.text.ansi import SPACE
from asciicam.render.text.frame import TextFrame
from asciicam.render.text.shapes import BLOCKS, BRAILLE, rectangles

HEAD, TAIL = Path(__file__).with_name("page.html").read_text(encoding="utf-8").split("$frames")
PLAYER = Path(__file__).with_name("page.js").read_text(encoding="utf-8")
KEY_FRAME_INTERVAL = 60  # frames; a seek unpacks no more than this
COMPRESSION_LEVEL = 3  # zlib's, which favours speed


class HtmlWriter(Writer[Array]):
    _previous: Array

    def prepare(self, frame: TextFrame) -> Array:
        """Planes of each byte of the characters, of their inks' red, green and blue, and perhaps of their grounds'."""
        inks, grounds = (colours.transpose(2, 0, 1) for colours in frame.cell_colours())
        codes = [(frame.glyphs >> 8 * byte).astype(np.uint8) for byte in range(frame.glyphs.itemsize)]
        planes = [*codes, *inks * (frame.glyphs != SPACE)]
        return np.stack(planes if frame.backgrounds is None else [*planes, *grounds])

    def _write_frame(self, frame: TextFrame, planes: Array, time: float) -> None:
        key = self.frames % KEY_FRAME_INTERVAL == 0 or planes.shape != self._previous.shape
        stored = planes if key else planes - self._previous
        self._previous = planes
        packed = b64encode(zlib.compress(stored.tobytes(), COMPRESSION_LEVEL)).decode()
        caption = "\n".join(line.strip() for line in caption_band(frame.caption, frame.size))
        wide = [frame.glyphs.itemsize] if frame.glyphs.itemsize > 1 else []
        record = json.dumps([round(time, 4), *frame.size, int(key), packed, caption, *wide], separators=(",", ":"))
        record = record.replace("<", r"\u003c")  # so that no caption can end the script
        head = "" if self.frames else self._head(frame)
        self.destination.append(f"{head}{record},\n".encode(), self._ending())

    def _finish(self) -> None:
        self.destination.append(b"", self._ending())

    def _ending(self) -> bytes:
        return TAIL.replace("$end", f"{self.end:.4f}").encode()

    def _head(self, first: TextFrame) -> str:
        theme = first.theme
        font = self.options.font or BUNDLED_FONT
        cols, rows = first.size
        return Template(HEAD).substitute(
            title=html.escape(self.title),
            text=html.escape(first.text),
            paper=f"rgb{theme.paper}",
            ink=f"rgb{theme.ink}",
            font=b64encode(font.read_bytes()).decode(),
            advance=advance(font),
            aspect=first.cell_aspect,
            cols=cols,
            rows=rows,
            shapes=_shapes() if first.glyphs.itemsize > 1 else "{}",
            player=PLAYER,
        )


def _shapes() -> str:
    """The rectangles of each, by its code point."""
    return json.dumps({ord(char): np.round(rectangles(char), 3).tolist() for char in BRAILLE[1:] + BLOCKS[1:]})
