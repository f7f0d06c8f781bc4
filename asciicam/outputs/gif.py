"""GIF, written frame by frame: each holds only the cells that changed, with a palette of its own."""

import cv2
import numpy as np
from PIL import GifImagePlugin, Image

from asciicam.arrays import Array
from asciicam.outputs import raster
from asciicam.outputs.animation import AnimationWriter
from asciicam.render.frame import TextFrame

UNCHANGED = 255  # the index that lets the frame before show through
PALETTE_BYTES = 3 * 256
TRAILER = b";"


class GifWriter(AnimationWriter[Array]):
    TICKS_PER_SECOND = 100
    SHORTEST_DELAY = 2
    LONGEST_DELAY = 2**16 - 1

    _shown: Array | None = None

    def prepare(self, frame: TextFrame) -> Array:
        return raster.rgb(frame, self.size, self.font)

    def _write_picture(self, pixels: Array, delay: int) -> None:
        reduced = Image.fromarray(pixels).quantize(UNCHANGED, Image.Quantize.FASTOCTREE)
        indices = np.array(reduced)
        header: list[bytes] = []
        if self._shown is not None:
            indices[cv2.inRange(pixels, self._shown, self._shown) > 0] = UNCHANGED
        picture = Image.fromarray(indices)
        picture.putpalette(bytes(reduced.getpalette() or []).ljust(PALETTE_BYTES, b"\0"))
        if self._shown is None:
            header, _ = GifImagePlugin.getheader(picture.copy(), info={"loop": 0, "optimize": False})
        milliseconds = delay * 1000 // self.TICKS_PER_SECOND
        transparency = {} if header else {"transparency": UNCHANGED}
        blocks = GifImagePlugin.getdata(
            picture, (0, 0), duration=milliseconds, disposal=1, include_color_table=True, **transparency
        )
        self.destination.append(b"".join(header + blocks), TRAILER)
        self._shown = pixels
