"""What a picture is seen on. The styles, the outputs and the viewer all take their colours from here."""

from typing import NamedTuple

from asciicam.options import Background, Rgb


class Theme(NamedTuple):
    on_paper: bool  # the ink is dark, on a light background
    # For a file, which has no terminal to leave them to.
    paper: Rgb
    ink: Rgb
    # Rich styles for the viewer's own text. On white, a terminal's cyan and dim can hardly be read.
    accent: str
    quiet: str


THEMES: dict[Background, Theme] = {
    "dark": Theme(on_paper=False, paper=(0, 0, 0), ink=(235, 235, 235), accent="cyan", quiet="dim"),
    "light": Theme(on_paper=True, paper=(255, 255, 255), ink=(20, 20, 20), accent="blue", quiet="none"),
}
