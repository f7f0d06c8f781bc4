"""What the keys and the terminal do to the picture's settings. No Textual here."""

from collections.abc import Sequence
from typing import TypeVar, get_args

from asciicam.options import MAX_COLS, MAX_DETAIL, MAX_ROWS, MIN_COLS, PAINTING_STYLES, SHIPPED_MODELS, Depth, StyleName
from asciicam.playback.session import Session
from asciicam.playback.worker import RenderWorker
from asciicam.render.settings import Settings
from asciicam.ui.terminal.reports import Report

# The worker shrinks any box to what fits.
FIT_COLS = MAX_COLS
FIT_ROWS = MAX_ROWS

# A step up adds a tenth of the columns, so a step down takes an eleventh to undo it.
STEP_UP_DIVISOR = 10
STEP_DOWN_DIVISOR = 11
MIN_STEP = 2

Choice = TypeVar("Choice")


class Controls:
    def __init__(self, session: Session, depth: Depth, overrides: Report, fitting: bool, touring: bool) -> None:
        self.fitting = fitting  # no column count has been asked for
        self.touring = touring  # the styles take turns, until the user chooses
        self._session = session
        self._depth = depth  # of the colour that can be turned on
        self._overrides = overrides  # from the command line, which overrules the terminal
        self._models = list(dict.fromkeys([self._worker.renderer.model, *SHIPPED_MODELS]))

    @property
    def _worker(self) -> RenderWorker:
        return self._session.player.worker

    def adopt(self, report: Report) -> None:
        renderer = self._worker.renderer
        background = self._overrides.background or report.background or renderer.background
        cell_aspect = self._overrides.cell_aspect or report.cell_aspect or renderer.cell_aspect
        if (background, cell_aspect) != (renderer.background, renderer.cell_aspect):
            self._worker.adjust(background=background, cell_aspect=cell_aspect)

    def change_cols(self, direction: int) -> None:
        """From what is shown, which may be less than what was asked for."""
        cols = self._worker.fitted_cols
        step = max(MIN_STEP, cols // (STEP_UP_DIVISOR if direction > 0 else STEP_DOWN_DIVISOR))
        self.fitting = False
        self._worker.adjust(cols=max(MIN_COLS, min(cols + direction * step, MAX_COLS)), max_rows=FIT_ROWS)

    def fit(self) -> None:
        self.fitting = True
        self._worker.adjust(cols=FIT_COLS, max_rows=FIT_ROWS, zoom=Settings.zoom, centre=Settings.centre)

    def change_detail(self, direction: int) -> None:
        detail = self._worker.renderer.detail + direction
        self._worker.adjust(detail=max(-MAX_DETAIL, min(detail, MAX_DETAIL)))

    def next_style(self) -> None:
        self.touring = False
        self._worker.adjust(style=_after(self._worker.renderer.style, get_args(StyleName)))

    def continue_tour(self) -> None:
        renderer = self._worker.renderer
        if self.touring and not self._session.player.transport.paused:
            style = _after(renderer.style, get_args(StyleName))
            while style in PAINTING_STYLES and renderer.color == "none":  # it would only look like another
                style = _after(style, get_args(StyleName))
            self._worker.adjust(style=style)

    def next_network(self) -> None:
        self.touring = False
        self._worker.adjust(model=_after(self._worker.renderer.model, self._models))

    def toggle_colour(self) -> None:
        self._worker.adjust(color=self._depth if self._worker.renderer.color == "none" else "none")

    def toggle_mirror(self) -> None:
        """The same part stays in view."""
        x, y = self._worker.renderer.centre
        self._worker.adjust(mirror=not self._worker.renderer.mirror, centre=(1 - x, y))


def _after(current: Choice, choices: Sequence[Choice]) -> Choice:
    """The first comes after the last."""
    return choices[(choices.index(current) + 1) % len(choices)]
