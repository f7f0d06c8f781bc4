"""What stands above the bars: the picture, and real text that is laid over it."""

from typing import NamedTuple

from rich.cells import cell_len
from textual.geometry import Region

from asciicam.arrays import Size
from asciicam.outputs.captions import caption_lines
from asciicam.render.text.ansi import RESET
from asciicam.render.text.frame import TextFrame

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
