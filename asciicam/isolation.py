"""Work in a process of its own, for libraries that may crash, or hold Python's lock for long.

That process imports this module, so it needs only the standard library.
"""

import faulthandler
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress

PROGRAM = f"import sys; sys.path[:] = sys.argv[1:]; import {__name__} as child; child.serve()"
OVERRUN = b"Timeout ("  # how faulthandler begins its report
PR_SET_PDEATHSIG = 1  # from Linux's prctl.h


class Aborted(Exception):
    """The process ended with no result. The message says why."""


def isolated[Result](work: Callable[[], Result], seconds: float, max_bytes: int | None = None) -> Result:
    """Returns or raises as `work` does, which must be picklable. Only Linux holds it to `max_bytes` of memory."""
    try:
        done = subprocess.run(
            [sys.executable, "-c", PROGRAM, *map(str, sys.path)],
            input=pickle.dumps((work, seconds, max_bytes)),
            capture_output=True,
            start_new_session=True,  # the terminal's Ctrl-C and Ctrl-Z are for us
        )
    except OSError as error:
        raise Aborted(f"its decoder does not start: {error.strerror}") from None
    if done.returncode:
        overran = OVERRUN in done.stderr
        raise Aborted(f"it is over the limit of {seconds:g} seconds" if overran else "it is too much for its decoder")
    outcome: Result | Exception = pickle.loads(done.stdout)
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def serve() -> None:
    """The other process: it reads the work from standard input, and writes the outcome to standard output."""
    _end_with_parent()
    replies = open(os.dup(1), "wb")  # noqa: SIM115
    os.dup2(2, 1)  # native libraries print
    work, seconds, max_bytes = pickle.load(sys.stdin.buffer)
    _limit_resources(max_bytes)
    # This timer needs neither Python's lock nor a parent that is still there.
    faulthandler.dump_traceback_later(seconds, exit=True)
    try:
        outcome = work()
    except Exception as error:
        outcome = error
    faulthandler.cancel_dump_traceback_later()
    pickle.dump(outcome, replies, pickle.HIGHEST_PROTOCOL)
    replies.flush()
    os._exit(0)  # unloading the libraries only takes time


def _end_with_parent() -> None:
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)


def _limit_resources(max_bytes: int | None) -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if max_bytes:
            with suppress(ValueError):  # the user's own limit is lower
                resource.setrlimit(resource.RLIMIT_DATA, (max_bytes, max_bytes))
