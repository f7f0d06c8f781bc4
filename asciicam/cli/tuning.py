"""Settings of the whole process, for speed and for signals. Only the command may leave them changed."""

import gc
import os
import signal
from functools import cache
from typing import NoReturn

from asciicam.signals import STOP_SIGNALS


def before_loading() -> None:
    """Call it before the first library is imported."""
    # A frame's arrays are too small for threads to pay, and idle ones spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.disable()  # imports leave nothing to collect


@cache  # once, however many sources there are
def before_drawing() -> None:
    """Call it once the libraries, the model and the source are loaded."""
    import cv2

    cv2.setNumThreads(1)  # as a renderer has it, and also for scaling and saving
    gc.freeze()  # looking through what the imports made would stall a frame now and then
    gc.enable()


def interrupt_on_signals() -> None:
    """Treat every signal to stop as Ctrl-C, so that a file is completed and a progress bar cleared away."""
    for number in STOP_SIGNALS:
        under_nohup = number.name == "SIGHUP" and signal.getsignal(number) is signal.SIG_IGN
        if not under_nohup:
            signal.signal(number, _interrupt)


def _interrupt(number: int, _: object) -> NoReturn:
    raise KeyboardInterrupt(number)
