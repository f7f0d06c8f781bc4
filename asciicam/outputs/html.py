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

    def add_frame(self, frame: TextFrame, time: float) -> None:
        if self._previous is None:
            paper, ink = (f"rgb{colour}" for colour in THEMES[frame.background])
            font = b64encode(BUNDLED_FONT.read_bytes()).decode()
            page = Template(HEAD).substitute(
                title=html.escape(self.title),
                text=html.escape(frame.text),
                paper=paper,
                ink=ink,
                font=font,
                aspect=frame.cell_aspect,
            )
            self.file.write(page.encode())
        planes = np.stack([frame.glyphs, *raster.inks(frame).transpose(2, 0, 1) * (frame.glyphs != SPACE)])
        change = (
            planes - self._previous if self._previous is not None and self._previous.shape == planes.shape else planes
        )
        self._previous = planes
        packed = b64encode(zlib.compress(change.tobytes(), 3)).decode()
        self.file.write(f'[{time:.4f},{frame.size[0]},{frame.size[1]},"{packed}"],\n'.encode())

    def finish(self, end: float) -> None:
        self.file.write(Template(TAIL).safe_substitute(end=f"{end:.4f}").encode())
