"""The panel that lists the keys."""

from itertools import zip_longest

from rich.table import Table
from rich.text import Text
from textual.widgets import Static

from asciicam.ui import keys
from asciicam.ui.bars import ACCENT


class HelpPanel(Static):
    """Hidden at first."""

    def __init__(self, unicode: bool) -> None:
        columns = [keys.help_rows(keys.PICTURE), keys.help_rows(keys.PLAYBACK)]
        table = Table.grid(padding=(0, 2))
        for _ in columns:
            table.add_column(style=f"bold {ACCENT}", justify="right", no_wrap=True)
            table.add_column(no_wrap=True)
        for row in zip_longest(*columns, fillvalue=keys.Legend("", "")):
            table.add_row(*(Text(cell) for legend in row for cell in legend))
        super().__init__(table, id="help", classes=None if unicode else "ascii")
        self.border_title = "asciicam"
        self.display = False
