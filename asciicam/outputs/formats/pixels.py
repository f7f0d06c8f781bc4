"""What the formats that hold pixels share."""

import math
from collections.abc import Callable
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

    @classmethod
    def size_for(cls, frame: TextFrame, height: int | None, allows: Callable[[Size], bool] = lambda _: True) -> Size:
        """At that height, or else with the largest cells that are allowed."""
        if height:
            return _size_at(frame, height)
        for cell_width in range(cls.CELL_WIDTH, 0, -1):
            size = natural_size(frame, cell_width)
            if max(size) <= cls.LONGEST_SIDE and allows(size):
                break
        return size[0], min(size[1], cls.LONGEST_SIDE)

    def add_frame(self, frame: TextFrame, time: float = 0, duration: float = 0, payload: Payload | None = None) -> None:
        super().add_frame(frame, time, duration, payload)
        if frame.caption and not self._warned and (shortfall := lettering.shortfall(frame.caption, self.font)):
            self._warned = True
            self.notify(shortfall)

    def _begin(self, first: TextFrame) -> None:
        self.size = self.size_for(first, self.options.height, self._allows)

    def _allows(self, size: Size) -> bool:
        """Whether it is within any further limit of the format's."""
        return True


def _size_at(frame: TextFrame, height: int) -> Size:
    width = math.ceil(round(height * frame.aspect, 3))
    if width > MAX_WIDTH or width * height > MAX_PIXELS:
        raise AsciicamError(
            f"a picture {height} pixels high would be {width} wide, and the limits are {MAX_WIDTH} wide"
            f" and {MAX_PIXELS // 1_000_000} megapixels; use a smaller --height"
        )
    return width, height
