"""What the viewer tells the user. No Textual here."""

from collections.abc import Callable
from time import monotonic

from asciicam.errors import safe_to_show

SHOWN_SECONDS = 4


class Messages:
    """May be used from any thread, and before the viewer exists."""

    def __init__(self) -> None:
        self.kept: list[str] = []
        self.on_change: Callable[[], None] = lambda: None
        self._text = ""
        self._until = 0.0

    @property
    def current(self) -> str:
        """Empty if there is nothing to show."""
        return self._text if monotonic() < self._until else ""

    def say(self, message: str) -> None:
        """Show it for a while."""
        self._text = safe_to_show(message)
        self._until = monotonic() + SHOWN_SECONDS
        self.on_change()

    def keep(self, message: str) -> None:
        """Also keep it, to be repeated after the viewer has gone: the names of saved files, and damage."""
        if message not in self.kept:
            self.kept.append(message)
        self.say(message)

    def dismiss(self) -> None:
        self._until = 0
