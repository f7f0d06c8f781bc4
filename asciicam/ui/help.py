"""The panel that lists the keys."""

from itertools import zip_longest

from rich.table import Table
from rich.text import Text
from textual.geometry import Region
from textual.widgets import Static

from asciicam.ui import keys
from asciicam.ui.colours import Colours


class HelpPanel(Static):
    """Hidden at first."""

    def __init__(self, unicode: bool) -> None:
        super().__init__(id="help", classes=None if unicode else "ascii")
        self.border_title = "asciicam"
        self.display = False
        self._colours: Colours | None = None

    @property
    def covered(self) -> Region:
        """Empty while it is hidden."""
        return self.region if self.display else Region()

    def toggle(self) -> None:
        self.display = not self.display

    def hide(self) -> None:
        self.display = False

    def describe(self, colours: Colours) -> None:
        if self.display and colours != self._colours:
            self._colours = colours
            self.set_class(colours.on_paper, "on-paper")
            self.update(_table(colours))


def _table(colours: Colours) -> Table:
    columns = [[row.legend for row in column] for column in (keys.PICTURE, keys.PLAYBACK)]
    table = Table.grid(padding=(0, 2))
    for _ in columns:
        table.add_column(style=f"bold {colours.accent}", justify="right", no_wrap=True)
        table.add_column(no_wrap=True)
    for row in zip_longest(*columns, fillvalue=keys.Legend("", "")):
        table.add_row(*(Text(cell) for legend in row for cell in legend))
    return table
