"""Failures that users can act on, and text that is safe to show them."""

import sys
from contextlib import suppress


class AsciicamError(Exception):
    """A failure whose message is one line: what went wrong, why, and what to do."""


def printable(text: str) -> str:
    """Spell out control characters, so that a name or a title cannot drive the terminal."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def report(message: str, program: str = "asciicam") -> None:
    """One line on standard error, if that is still there."""
    with suppress(OSError):
        print(f"{program}: {printable(message)}", file=sys.stderr, flush=True)
