"""Names for the arrays that pass between the steps."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

# OpenCV's annotations forget element types, so a function's docstring states them where they matter.
Array: TypeAlias = NDArray[Any]
Size: TypeAlias = tuple[int, int]  # width, height, in OpenCV's order
