"""One text frame by itself: as a file, a Pillow image or a notebook's HTML."""

import io
import os
from dataclasses import replace
from pathlib import Path

from PIL import Image

from asciicam.outputs.files import saving
from asciicam.outputs.formats import check_options, format_of
from asciicam.outputs.formats.png import PngWriter
from asciicam.outputs.formats.svg import SvgWriter
from asciicam.outputs.writer import Destination, FileOptions, Writer
from asciicam.render.text.frame import TextFrame

type PathLike = str | os.PathLike[str]

SHOWN_SECONDS = 1  # in a format that moves


def save(
    frame: TextFrame, output: PathLike, height: int | None, font: PathLike | None, transparent: bool, force: bool
) -> None:
    path = Path(output)
    if format_of(path).plain:
        frame = replace(frame, colours=None, backgrounds=None)
    check_options(path.suffix, height=height, font=font, transparent=transparent)
    with saving(path, path.stem, force, options=FileOptions.of(height, font, transparent)) as writer:
        writer.add_frame(frame, 0, SHOWN_SECONDS)


def to_image(frame: TextFrame, height: int | None, font: PathLike | None, transparent: bool) -> Image.Image:
    check_options(".png", height=height)
    png = _written(PngWriter, frame, FileOptions.of(height, font, transparent))
    return Image.open(io.BytesIO(png), formats=["PNG"]).copy()


def to_html(frame: TextFrame) -> str:
    """It shrinks to fit the page."""
    svg = _written(SvgWriter, frame, FileOptions()).decode()
    return svg.replace("<svg ", '<svg style="max-width:100%;height:auto" ', 1)


class _Memory(Destination):
    data = b""

    def append(self, data: bytes, ending: bytes = b"", opening: bytes = b"") -> None:
        self.data += data


def _written(kind: type[Writer], frame: TextFrame, options: FileOptions) -> bytes:
    memory = _Memory()
    with kind(memory, options=options) as writer:
        writer.add_frame(frame)
    return memory.data
