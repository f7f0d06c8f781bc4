"""The choices and limits that the command line and the library share. Imports no library."""

from typing import Literal, TypeAlias

Style: TypeAlias = Literal["lines", "shaded"]
Depth: TypeAlias = Literal["truecolor", "256", "16", "none"]
Background: TypeAlias = Literal["dark", "light"]
Device: TypeAlias = Literal["auto", "cpu", "gpu"]

PRINTABLE = "".join(map(chr, range(32, 127)))
DEFAULT_COLS = 100
MIN_COLS, MAX_COLS = 8, 1000
MAX_ROWS = 4000
MIN_CELL_ASPECT, MAX_CELL_ASPECT = 0.5, 4.0
MAX_DETAIL = 5  # steps either side of the default
MAX_PIXELS = 200_000_000  # in a picture or a video frame
