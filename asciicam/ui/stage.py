"""What is to stand above the bars at this moment. No Textual here."""

from dataclasses import replace

import cv2
import numpy as np

from asciicam.arrays import Array, Size
from asciicam.outputs.screen import BLANK
from asciicam.playback.player import Player
from asciicam.playback.task import Rendered
from asciicam.render.networks.tiles import Geometry
from asciicam.render.text import shapes
from asciicam.render.text.frame import TextFrame
from asciicam.ui.messages import Messages
from asciicam.ui.terminal.descriptors import TerminalOutput
from asciicam.ui.terminal.scene import Scene

DOTS_IN_ASCII = "".join(" .:+##@@@"[pattern.bit_count()] for pattern in range(256))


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
            alphabet = shapes.code_points(shapes.BRAILLE if self._output.unicode else DOTS_IN_ASCII)
            glyphs = alphabet[_patterns(latest.seen, latest.text.size)]
            self._dots = latest, replace(latest.text, glyphs=glyphs, colours=None, backgrounds=None)
        return self._dots[1]


def _patterns(seen: Array, grid: Size) -> Array:
    """With as many dots as the plane has light."""
    dots = Geometry(shapes.DOTS, (0, 0))
    width, height = dots.pixels(grid)
    # Thin lines must survive the shrinking.
    thick = cv2.dilate(seen, np.ones((max(1, seen.shape[0] // height), max(1, seen.shape[1] // width)), np.uint8))
    tiles = dots.slice(cv2.resize(thick, (width, height), interpolation=cv2.INTER_NEAREST_EXACT))
    return shapes.patterns(tiles > shapes.DOT_ORDER * 32 + 16).reshape(grid[::-1])
