"""The numbers by which a picture states its colours as video does. Pillow does not report them."""

import re
from typing import NamedTuple

from asciicam.sources import colours
from asciicam.sources.routes.content import Content

HEADER_BYTES = 1 << 14
# In the first colour box of an AVIF or a HEIC, or in a PNG's chunk.
CODE_POINTS = re.compile(rb"(?:colr(?:nclx\0(.)\0(.)|prof|rICC))|\0\0\0\x04cICP(.)(.)", re.DOTALL)


class CodePoints(NamedTuple):
    primaries: int = colours.BT709
    transfer: int = colours.SRGB


def code_points(content: Content) -> CodePoints:
    match = CODE_POINTS.search(content.span(0, HEADER_BYTES))
    return CodePoints(*(number[0] for number in match.groups() if number)) if match else CodePoints()
