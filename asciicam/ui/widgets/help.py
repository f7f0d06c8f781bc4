"""The panel that lists the keys."""

from itertools import zip_longest

from rich.table import Table
from rich.text import Text
from textual.geometry import Region, Size
from textual.widgets import Static

from asciicam.render.text.theme import Theme
from asciicam.ui import keys

ROOMY = Size(74, max(len(keys.PICTURE), len(keys.PLAYBACK)) + 4)  # the panel with its padding
TWO_COLUMNS_NEED = 67  # without it
BORDER_ROWS = 2

type Legends = tuple[keys.Legend, ...]


class HelpPanel(Static):
    """Hidden at first. A small terminal gets it in pages."""

    def __init__(self, unicode: bool) -> None:
        super().__init__(id="help", classes=None if unicode else "ascii")
        self.border_title = "asciicam"
        self.display = False
        self._page = 0
        self._page_count = 1
        self._described: tuple[Theme, Size, int] | None = None

    @property
    def covered(self) -> Region:
        """Empty while it is hidden."""
        return self.region if self.display else Region()

    def turn(self) -> None:
        """To the first page, the next, or away after the last."""
        self._page = self._page + 1 if self.display else 0
        self.display = self._page < self._page_count

    def describe(self, theme: Theme, screen: Size) -> None:
        if not self.display or (theme, screen, self._page) == self._described:
            return
        self._described = theme, screen, self._page
        roomy = screen.width >= ROOMY.width and screen.height >= ROOMY.height
        pages = _pages(screen)
        self._page_count = len(pages)
        self._page = min(self._page, len(pages) - 1)
        self.border_subtitle = f"{self._page + 1}/{len(pages)}, ? turns" if len(pages) > 1 else None
        self.set_class(theme.on_paper, "on-paper")
        self.set_class(not roomy, "tight")
        self.update(_table(pages[self._page], theme, gap=2 if roomy else 1))


def _pages(screen: Size) -> list[list[Legends]]:
    picture, playback = ([row.legend for row in column] for column in (keys.PICTURE, keys.PLAYBACK))
    lines: list[Legends] = [(legend,) for legend in picture + playback]
    if screen.width >= TWO_COLUMNS_NEED:
        lines = list(zip_longest(picture, playback, fillvalue=keys.Legend("", "")))
    length = max(1, screen.height - BORDER_ROWS)
    return [lines[first : first + length] for first in range(0, len(lines), length)]


def _table(lines: list[Legends], theme: Theme, gap: int) -> Table:
    table = Table.grid(padding=(0, gap))
    for _ in lines[0]:
        table.add_column(style=f"bold {theme.accent}", justify="right", no_wrap=True)
        table.add_column(no_wrap=True)
    for line in lines:
        table.add_row(*(Text(cell) for legend in line for cell in legend))
    return table
