"""One video in two styles, in a Textual app. Space pauses, and q quits.

python examples/side_by_side.py clip.mp4
"""

import sys

from textual.app import App, ComposeResult
from textual.containers import Horizontal
from textual.widgets import Footer

from asciicam.widget import AsciiVideo


class SideBySide(App[None]):
    CSS = "AsciiVideo { border: round $primary; }"

    def on_mount(self) -> None:
        self.bind("space", "pause", description="Pause")
        self.bind("q", "quit", description="Quit")

    def compose(self) -> ComposeResult:
        with Horizontal():
            yield AsciiVideo(sys.argv[1], style="lines", loop=True)
            yield AsciiVideo(sys.argv[1], style="shaded", loop=True, mute=True)
        yield Footer()

    def action_pause(self) -> None:
        for video in self.query(AsciiVideo):
            video.toggle_pause()


if __name__ == "__main__":
    SideBySide().run()
