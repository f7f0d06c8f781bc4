"""Keeping what native libraries print off the screen."""

import os
import sys


def silence(descriptor: int) -> int:
    """Point it at nothing, and return a new one for where it led."""
    real = os.dup(descriptor)
    os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
    return real


def silence_native_errors() -> None:
    """Python's own standard error stays where it was."""
    sys.stderr = open(silence(2), "w", 1, sys.stderr.encoding, "backslashreplace")  # noqa: SIM115
