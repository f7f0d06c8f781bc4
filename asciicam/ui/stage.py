"""What is to stand above the bars at this moment. No Textual here."""

from dataclasses import replace

from asciicam.outputs.screen import BLANK
from asciicam.playback.player import Player
from asciicam.playback.worker import Rendered
from asciicam.render.text import braille
from asciicam.render.text.frame import TextFrame
from asciicam.ui.messages import Messages
from asciicam.ui.terminal.descriptors import TerminalOutput
from asciicam.ui.terminal.scene import Scene


class Stage:
    def __init__(self, player: Player, messages: Messages, output: TerminalOutput) -> None:
        self.edges = False  # what the network sees stands in for the picture
        self.bare = False  # the bars are hidden, so messages show here
        self._player = player
        self._messages = messages
        self._output = output
        self._dots: tuple[Rendered, TextFrame] | None = None

    def toggle_edges(self) -> None:
        self.edges = not self.edges

    def scene(self) -> Scene | None:
        """None until an input's first frame, so that the one before stays meanwhile."""
        notice = self._output.encodable(self._messages.current) if self.bare else ""
        if latest := self._player.latest:
            return Scene(self._picture(latest), self._output.encodable(self._player.caption), notice)
        return Scene(BLANK, "", notice) if self._player.status.failed else None

    def _picture(self, latest: Rendered) -> TextFrame:
        if not self.edges or latest.seen is None:
            return latest.text
        if self._dots is None or self._dots[0] is not latest:
            alphabet = braille.GLYPHS if self._output.unicode else braille.ASCII_STAND_INS
            glyphs = alphabet[braille.patterns(latest.seen, latest.text.size)]
            self._dots = latest, replace(latest.text, glyphs=glyphs, colours=None, backgrounds=None)
        return self._dots[1]
