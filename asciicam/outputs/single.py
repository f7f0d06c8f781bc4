"""One text frame by itself: as a file, a Pillow image or a notebook's HTML."""

from dataclasses import replace
from pathlib import Path

from PIL import Image

from asciicam.options import StrPath
from asciicam.outputs.files import saving
from asciicam.outputs.formats import check_options, format_of, png, svg
from asciicam.outputs.writer import FileOptions
from asciicam.render.text.frame import TextFrame

SHOWN_SECONDS = 1  # in a format that moves


def save(
    frame: TextFrame, output: StrPath, height: int | None, font: StrPath | None, transparent: bool, force: bool
) -> None:
    path = Path(output)
    if format_of(path).plain:
        frame = replace(frame, colours=None, backgrounds=None)
    check_options(path.suffix, height=height, font=font, transparent=transparent)
    with saving(path, path.stem, force, options=FileOptions.of(height, font, transparent)) as writer:
        writer.add_frame(frame, 0, SHOWN_SECONDS)


def to_image(frame: TextFrame, height: int | None, font: StrPath | None, transparent: bool) -> Image.Image:
    check_options(".png", height=height)
    return Image.fromarray(png.pixels_of(frame, FileOptions.of(height, font, transparent)))


def to_html(frame: TextFrame) -> str:
    """It shrinks to fit the page."""
    return svg.markup_of(frame, FileOptions()).replace("<svg ", '<svg style="max-width:100%;height:auto" ', 1)
