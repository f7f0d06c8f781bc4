"""How frames that are drawn at the same time, on several threads, keep their order where it matters."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import TypeAlias

# `with turn(step):` begins once the frame before is through that step, or has skipped it and finished.
Turn: TypeAlias = Callable[[str], AbstractContextManager[object]]

alone: Turn = nullcontext  # for one frame at a time
