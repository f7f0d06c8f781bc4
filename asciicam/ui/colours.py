"""Rich styles for the bars and the help. On white, a terminal's cyan, yellow and dim can hardly be read."""

from typing import NamedTuple

from asciicam.options import Background

ALERT = "bold red"
MESSAGE = "bold"


class Colours(NamedTuple):
    accent: str
    quiet: str
    on_paper: bool


COLOURS: dict[Background, Colours] = {
    "dark": Colours(accent="cyan", quiet="dim", on_paper=False),
    "light": Colours(accent="blue", quiet="none", on_paper=True),
}
