"""One self-contained page that plays. Each frame is stored as its difference from the one before."""

import html
import zlib
from base64 import b64encode
from pathlib import Path
from string import Template

import numpy as np

from asciicam.arrays import Array
from asciicam.outputs import raster
from asciicam.outputs.base import THEMES, Writer
from asciicam.outputs.typeface import BUNDLED_FONT
from asciicam.render.ansi import SPACE
from asciicam.render.frame import TextFrame

HEAD, TAIL = Path(__file__).with_name("page.html").read_text(encoding="utf-8").split("$frames")


class HtmlWriter(Writer):
    _previous: Array | None = None

    def _write_frame(self, frame: TextFrame, time: float) -> None:
        head = "" if self.frames else self._head(frame)
        planes = np.stack([frame.glyphs, *raster.inks(frame).transpose(2, 0, 1) * (frame.glyphs != SPACE)])
        change = planes
        if self._previous is not None and self._previous.shape == planes.shape:
            change = planes - self._previous
        self._previous = planes
        packed = b64encode(zlib.compress(change.tobytes(), raster.COMPRESSION_LEVEL)).decode()
        cols, rows = frame.size
        self.destination.append(f'{head}[{time:.4f},{cols},{rows},"{packed}"],\n'.encode(), self._ending())

    def _finish(self) -> None:
        self.destination.append(self._ending())

    def _ending(self) -> bytes:
        return TAIL.replace("$end", f"{self.end:.4f}").encode()

    def _head(self, first: TextFrame) -> str:
        theme = THEMES[first.background]
        return Template(HEAD).substitute(
            title=html.escape(self.title),
            text=html.escape(first.text),
            paper=f"rgb{theme.paper}",
            ink=f"rgb{theme.ink}",
            font=b64encode(BUNDLED_FONT.read_bytes()).decode(),
            aspect=first.cell_aspect,
        )
