"""Having a frame's arrays reuse the memory of the frame before."""

from functools import cache

import numpy as np

LARGE_BLOCK_BYTES = 30 << 20  # just under the most that glibc will raise its threshold to


@cache  # once is enough
def keep_freed_memory() -> None:
    """Once glibc has freed a block this large, it keeps freed memory for reuse.

    Until then it hands each frame's arrays back to the system, and faulting them in again costs a sixth of the time.
    """
    np.empty(LARGE_BLOCK_BYTES, np.uint8)
