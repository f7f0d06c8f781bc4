"""What the formats that hold pixels share."""

import math
from pathlib import Path

from asciicam.arrays import Size
from asciicam.errors import AsciicamError
from asciicam.outputs.raster import lettering
from asciicam.outputs.raster.fonts import BUNDLED_FONT
from asciicam.outputs.raster.raster import natural_size
from asciicam.outputs.writer import Writer
from asciicam.render.text.frame import TextFrame

MAX_WIDTH = 16_382  # WebP's limit, made even, which is the lowest
MAX_PIXELS = 8192 * 8192


class PixelWriter[Payload](Writer[Payload]):
    """The first frame sets the size. Later ones of another shape are fitted into it."""

    # Unless a height is asked for:
    CELL_WIDTH = 10  # pixels, at most
    LONGEST_SIDE = 4096  # what hardware video decoders accept

    size: Size
    _warned = False

    @property
    def font(self) -> Path:
        return self.options.font or BUNDLED_FONT

    def add_frame(self, frame: TextFrame, time: float = 0, duration: float = 0, payload: Payload | None = None) -> None:
        super().add_frame(frame, time, duration, payload)
        if frame.caption and not self._warned and (shortfall := lettering.shortfall(frame.caption, self.font)):
            self._warned = True
            self.notify(shortfall)

    def _begin(self, first: TextFrame) -> None:
        self.size = _size_at(first, self.options.height) if self.options.height else self._default_size(first)

    def _default_size(self, first: TextFrame) -> Size:
        for cell_width in range(self.CELL_WIDTH, 0, -1):
            width, height = natural_size(first, cell_width)
            if self._allows((width, height)):
                break
        return width, min(height, self.LONGEST_SIDE)

    def _allows(self, size: Size) -> bool:
        return max(size) <= self.LONGEST_SIDE


def _size_at(frame: TextFrame, height: int) -> Size:
    width = math.ceil(round(height * frame.aspect, 3))
    if width > MAX_WIDTH or width * height > MAX_PIXELS:
        raise AsciicamError(
            f"a picture {height} pixels high would be {width} wide, and the limits are {MAX_WIDTH} wide"
            f" and {MAX_PIXELS // 1_000_000} megapixels; use a smaller --height"
        )
    return width, height
