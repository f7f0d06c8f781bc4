"""What the keys do to the picture's settings. No Textual here."""

from dataclasses import dataclass, field

from asciicam.options import MAX_COLS, MAX_DETAIL, MIN_COLS, Depth
from asciicam.playback.player import Player
from asciicam.render.network import SHIPPED
from asciicam.ui.terminal import Answer

FIT = MAX_COLS  # the worker shrinks any column count to what fits


@dataclass
class Controls:
    player: Player
    depth: Depth  # what `c` turns on
    chosen: Answer = field(default_factory=Answer)  # on the command line, which overrules the terminal
    fitting: bool = True  # no column count has been asked for

    def __post_init__(self) -> None:
        self._models = list(dict.fromkeys([self.player.renderer.model, *SHIPPED]))

    def adopt(self, answer: Answer) -> None:
        renderer = self.player.renderer
        background = self.chosen.background or answer.background or renderer.background
        cell_aspect = self.chosen.cell_aspect or answer.cell_aspect or renderer.cell_aspect
        if (background, cell_aspect) != (renderer.background, renderer.cell_aspect):
            self.player.adjust(background=background, cell_aspect=cell_aspect)

    def change_cols(self, direction: int) -> None:
        """From what is shown, which may be less than what was asked for."""
        cols = self.player.fitted_cols
        step = max(2, cols // 10) if direction > 0 else -max(2, cols // 11)
        self.fitting = False
        self.player.adjust(cols=max(MIN_COLS, min(cols + step, MAX_COLS)))

    def fit(self) -> None:
        self.fitting = True
        self.player.adjust(cols=FIT)

    def change_detail(self, direction: int) -> None:
        self.player.adjust(detail=max(-MAX_DETAIL, min(self.player.renderer.detail + direction, MAX_DETAIL)))

    def toggle_style(self) -> None:
        self.player.adjust(style="shaded" if self.player.renderer.style == "lines" else "lines")

    def toggle_colour(self) -> None:
        self.player.adjust(color=self.depth if self.player.renderer.color == "none" else "none")

    def toggle_mirror(self) -> None:
        self.player.adjust(mirror=not self.player.renderer.mirror)

    def next_network(self) -> None:
        self.player.adjust(model=self._models[(self._models.index(self.player.renderer.model) + 1) % len(self._models)])

    def skip(self, seconds: float) -> None:
        self.player.transport.seek(self.player.transport.clock.time + seconds)
