"""How often a download is tried again, and for how long."""

import math
import time
from collections.abc import Iterable
from contextlib import suppress

from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from asciicam.sources.io import urls

DELAYS = (0, 0.5, 1, 2, 4)  # seconds before each further try
FIRST_DELAYS = (0, 0.5, 1)  # for a server that has served nothing yet, and may only be turning us away
MAX_SECONDS = 30  # of failing and waiting
TEMPORARY_STATUSES = (408, 429, 500, 502, 503, 504)


class Retries:
    """Those that are left for getting one step further."""

    def __init__(self, delays: Iterable[float]) -> None:
        self.timeout: float = urls.STALL_SECONDS  # for the next try
        self._delays = iter(delays)
        self._left: float = MAX_SECONDS

    def wait(self, asked: float = 0.0, stalled: bool = False) -> bool:
        """Until the next try, and at least the seconds that the server has `asked` for. False if there is none."""
        if stalled:
            self._left -= self.timeout
            self.timeout = self._left  # it may only be slow
        delay = max(next(self._delays, math.inf), asked)
        if delay > self._left or self.timeout <= 0:
            return False
        self._left -= delay
        time.sleep(delay)
        return True


def seconds_asked(retry_after: str) -> float:
    """A `Retry-After` header is a number or a date."""
    with suppress(InvalidHeader, ValueError, OverflowError):
        return Retry().parse_retry_after(retry_after)
    return 0.0
