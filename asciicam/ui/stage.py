"""What stands above the bars: the picture, and real text that is laid over it."""

from typing import NamedTuple

from rich.cells import cell_len
from textual.geometry import Region

from asciicam.arrays import Size
from asciicam.outputs.captions import caption_lines
from asciicam.outputs.screen import BLANK
from asciicam.playback.session import Session
from asciicam.playback.worker import Rendered
from asciicam.render.text.ansi import RESET
from asciicam.render.text.frame import TextFrame
from asciicam.ui.dots import as_dots
from asciicam.ui.messages import Messages
from asciicam.ui.terminal.descriptors import TerminalOutput

BOLD = "\x1b[1m"


class Scene(NamedTuple):
    frame: TextFrame
    caption: str = ""
    notice: str = ""


class Label(NamedTuple):
    """One row of text, in the terminal's own colours."""

    region: Region
    text: str

    @property
    def codes(self) -> str:
        return f"\x1b[{self.region.y + 1};{self.region.x + 1}H{RESET}{BOLD}{self.text}{RESET}"


class Stage:
    """Makes the scene of the moment."""

    def __init__(self, session: Session, messages: Messages, output: TerminalOutput) -> None:
        self.edges = False  # what the network sees stands in for the picture
        self.bare = False  # the bars are hidden, so messages show here
        self._session = session
        self._messages = messages
        self._output = output
        self._dots: tuple[Rendered, TextFrame] | None = None

    def toggle_edges(self) -> None:
        self.edges = not self.edges

    def scene(self) -> Scene | None:
        """None until an input's first frame, so that the one before stays meanwhile."""
        player = self._session.player
        notice = self._output.encodable(self._messages.current) if self.bare else ""
        if latest := player.latest:
            return Scene(self._picture(latest), self._output.encodable(player.caption), notice)
        return Scene(BLANK, "", notice) if self._session.failed else None

    def _picture(self, latest: Rendered) -> TextFrame:
        if not self.edges or latest.seen is None:
            return latest.text
        if self._dots is None or self._dots[0] is not latest:
            self._dots = latest, as_dots(latest.seen, latest.text, self._output.unicode)
        return self._dots[1]


def labels(scene: Scene, area: Size) -> list[Label]:
    """A notice at the top. A caption goes under the picture, or over it as far as there is no room."""
    cols, rows = area
    notice = _padded_lines(scene.notice, cols)[:rows]
    caption = _padded_lines(scene.caption, cols)[: rows - len(notice)]
    under_picture = (rows + scene.frame.size[1]) // 2
    first_row = max(len(notice), min(under_picture, rows - len(caption)))
    at_top = [Label(Region(0, y, cell_len(line), 1), line) for y, line in enumerate(notice)]
    centred = [
        Label(Region((cols - cell_len(line)) // 2, y, cell_len(line), 1), line)
        for y, line in enumerate(caption, first_row)
    ]
    return at_top + centred


def _padded_lines(text: str, cols: int) -> list[str]:
    """A space either side parts them from the picture's characters."""
    lines = [f" {line} " for line in caption_lines(text, max(1, cols - 2))]
    return [line for line in lines if cell_len(line) <= cols]
