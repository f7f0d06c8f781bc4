"""One frame, as a picture."""

import io

from PIL import Image

from asciicam.outputs import raster
from asciicam.outputs.pixels import PixelWriter
from asciicam.render.frame import TextFrame

COMPRESSION_LEVEL = 3  # zlib's, which favours speed


class PngWriter(PixelWriter[bytes]):
    LONGEST_SIDE = 8192

    def prepare(self, frame: TextFrame) -> bytes:
        draw = raster.rgba if self.look.transparent else raster.rgb
        encoded = io.BytesIO()
        Image.fromarray(draw(frame, self.size, self.font)).save(encoded, "PNG", compress_level=COMPRESSION_LEVEL)
        return encoded.getvalue()

    def _write_frame(self, frame: TextFrame, picture: bytes, time: float) -> None:
        self.destination.append(picture)
