"""One frame, as a picture."""

import cv2

from asciicam.arrays import Array
from asciicam.outputs.formats.pixels import PixelWriter
from asciicam.outputs.raster import raster
from asciicam.outputs.raster.fonts import BUNDLED_FONT
from asciicam.outputs.writer import FileOptions
from asciicam.render.text.frame import TextFrame

# Glyphs repeat exactly, so a filter only costs time and bytes. Pillow cannot turn it off.
OPTIONS = [cv2.IMWRITE_PNG_COMPRESSION, 2, cv2.IMWRITE_PNG_FILTER, cv2.IMWRITE_PNG_FILTER_NONE]


class PngWriter(PixelWriter[bytes]):
    LONGEST_SIDE = 8192

    def prepare(self, frame: TextFrame) -> bytes:
        to_opencv = cv2.COLOR_RGBA2BGRA if self.options.transparent else cv2.COLOR_RGB2BGR
        encoded, picture = cv2.imencode(".png", cv2.cvtColor(pixels_of(frame, self.options), to_opencv), OPTIONS)
        assert encoded
        return picture.tobytes()

    def _write_frame(self, frame: TextFrame, picture: bytes, time: float) -> None:
        self.destination.append(picture)


def pixels_of(frame: TextFrame, options: FileOptions) -> Array:
    """RGB, or RGBA if it is to be transparent."""
    paint = raster.rgba if options.transparent else raster.rgb
    return paint(frame, PngWriter.size_for(frame, options.height), options.font or BUNDLED_FONT)
