"""Names for the arrays that pass between the steps."""

from typing import Any

from numpy.typing import NDArray

# OpenCV's annotations forget element types, so a function's docstring states them where they matter.
type Array = NDArray[Any]
type Size = tuple[int, int]  # width, height, in OpenCV's order
