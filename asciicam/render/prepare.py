"""What a network of each style is shown. The trainer prepares its data with these same functions."""

from collections.abc import Callable
from functools import partial

from asciicam.arrays import Array
from asciicam.options import ModelStyle
from asciicam.render import edges, tone
from asciicam.render.exposure import Exposure

PREPARE: dict[ModelStyle, Callable[[Array, Exposure, int], Array]] = {
    "lines": edges.find_lines,
    "shaded": partial(tone.shade, curve=tone.ONE_COLOUR),
    "shaded-colour": partial(tone.shade, curve=tone.FULL_COLOUR),
}
