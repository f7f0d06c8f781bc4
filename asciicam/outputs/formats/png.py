"""One frame, as a picture."""

import cv2

from asciicam.outputs.formats.pixels import PixelWriter
from asciicam.outputs.raster import raster
from asciicam.render.text.frame import TextFrame

# Glyphs repeat exactly, so a filter only costs time and bytes. Pillow cannot turn it off.
OPTIONS = [cv2.IMWRITE_PNG_COMPRESSION, 2, cv2.IMWRITE_PNG_FILTER, cv2.IMWRITE_PNG_FILTER_NONE]


class PngWriter(PixelWriter[bytes]):
    LONGEST_SIDE = 8192

    def prepare(self, frame: TextFrame) -> bytes:
        if self.options.transparent:
            pixels = cv2.cvtColor(raster.rgba(frame, self.size, self.font), cv2.COLOR_RGBA2BGRA)
        else:
            pixels = cv2.cvtColor(raster.rgb(frame, self.size, self.font), cv2.COLOR_RGB2BGR)
        encoded, picture = cv2.imencode(".png", pixels, OPTIONS)
        assert encoded
        return picture.tobytes()

    def _write_frame(self, frame: TextFrame, picture: bytes, time: float) -> None:
        self.destination.append(picture)
