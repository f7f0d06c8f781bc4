"""What the keys and the terminal do that is more than one call to the player. No Textual here."""

from collections.abc import Sequence
from typing import get_args

from asciicam.errors import Notify
from asciicam.options import (
    MAX_COLS,
    MAX_DETAIL,
    MAX_ROWS,
    MIN_COLS,
    PAINTING_STYLES,
    PHOSPHORS,
    SHIPPED_MODELS,
    Depth,
    StyleName,
)
from asciicam.playback.player import Player
from asciicam.ui.terminal.reports import Report
from asciicam.ui.zoom import BOTTOM, PAGE_SHARE, TOP, Zoom

# The player shrinks any box to what fits.
FIT_COLS = MAX_COLS
FIT_ROWS = MAX_ROWS

# A step up adds a tenth of the columns, so a step down takes an eleventh to undo it.
STEP_UP_DIVISOR = 10
STEP_DOWN_DIVISOR = 11
MIN_STEP = 2

PAGE_SECONDS = 60
VOLUME_STEP = 10  # percent


class Controls:
    def __init__(
        self, player: Player, say: Notify, depth: Depth, overrides: Report, fitting: bool, touring: bool
    ) -> None:
        self.zoom = Zoom(player)
        self.fitting = fitting  # no column count has been asked for
        self.touring = touring  # the styles take turns, until the user chooses
        self._player = player
        self._say = say
        self._depth = depth  # of the colour that can be turned on
        self._overrides = overrides  # from the command line, which overrules the terminal
        self._tints = list(dict.fromkeys([None, *PHOSPHORS, player.renderer.tint]))
        self._models = list(dict.fromkeys([player.renderer.model, *SHIPPED_MODELS]))

    # The picture.

    def adopt(self, report: Report) -> None:
        renderer = self._player.renderer
        background = self._overrides.background or report.background or renderer.background
        cell_aspect = self._overrides.cell_aspect or report.cell_aspect or renderer.cell_aspect
        if (background, cell_aspect) != (renderer.background, renderer.cell_aspect):
            with self.zoom.steady():
                self._player.adjust(background=background, cell_aspect=cell_aspect)

    def change_cols(self, direction: int) -> None:
        """From what is shown, which may be less than what was asked for."""
        player = self._player
        cols = player.framing().grid[0] if player.latest else min(player.area[0], player.renderer.cols)
        step = max(MIN_STEP, cols // (STEP_UP_DIVISOR if direction > 0 else STEP_DOWN_DIVISOR))
        self.fitting = False
        with self.zoom.steady():
            player.adjust(cols=max(MIN_COLS, min(cols + direction * step, MAX_COLS)), max_rows=FIT_ROWS)

    def fit(self) -> None:
        self.fitting = True
        with self._player.together():
            self._player.adjust(cols=FIT_COLS, max_rows=FIT_ROWS)
            self.zoom.reset()

    def change_detail(self, direction: int) -> None:
        detail = self._player.renderer.detail + direction
        self._player.adjust(detail=max(-MAX_DETAIL, min(detail, MAX_DETAIL)))

    def next_style(self) -> None:
        self.touring = False
        self._player.adjust(style=_after(self._player.renderer.style, get_args(StyleName)))

    def continue_tour(self) -> None:
        renderer = self._player.renderer
        if self.touring and not self._player.status.paused:
            style = _after(renderer.style, get_args(StyleName))
            while style in PAINTING_STYLES and renderer.color == "none":  # it would only look like another
                style = _after(style, get_args(StyleName))
            self._player.adjust(style=style)

    def next_network(self) -> None:
        self.touring = False
        self._player.adjust(model=_after(self._player.model, self._models))

    def toggle_colour(self) -> None:
        self._player.adjust(color=self._depth if self._player.renderer.color == "none" else "none")

    def next_tint(self) -> None:
        self._player.adjust(tint=_after(self._player.renderer.tint, self._tints))
        if self._player.renderer.color == "none":
            self._say("a tint needs colour, which c turns on")

    def toggle_mirror(self) -> None:
        self._player.viewport = self._player.viewport.flipped()

    def toggle_follow(self) -> None:
        """After a move by hand, it follows again."""
        player = self._player
        follow = not player.viewport.is_following(player.renderer)
        with player.together():
            player.adjust(follow=follow)
            if follow:
                self.zoom.reset()

    def toggle_cutout(self) -> None:
        self._player.adjust(cutout=not self._player.renderer.cutout)

    # Playing.

    def turn(self, direction: int) -> None:
        if self._player.status.inputs == 1:
            self._say("there is no other file")
        elif not self._player.turn(direction):
            self._say(f"this is the {'last' if direction > 0 else 'first'} file")

    def skip(self, seconds: float) -> None:
        if not self._player.status.still and self._can_seek():
            self._player.skip(seconds)

    def page(self, direction: int) -> None:
        """Up (1) is a minute on, or in a still picture a page towards its top."""
        if self._player.status.still:
            self.zoom.pan(0, -direction * PAGE_SHARE)
        else:
            self.skip(direction * PAGE_SECONDS)

    def home(self) -> None:
        if self._player.status.still:
            self.zoom.scroll_to(TOP)
        elif self._can_seek():
            self._player.rewind()

    def end(self) -> None:
        status = self._player.status
        if status.still:
            self.zoom.scroll_to(BOTTOM)
        elif self._can_seek() and status.duration:
            self._player.seek(status.duration)

    def change_volume(self, direction: int) -> None:
        self._player.change_volume(direction * VOLUME_STEP)
        status = self._player.status
        self._say(f"volume {status.volume}%{', muted' if status.muted else ''}")

    def _can_seek(self) -> bool:
        """If not, it says so."""
        seekable = self._player.status.seekable
        if not seekable:
            self._say("this source can only be played straight through")
        return seekable


def _after[Choice](current: Choice, choices: Sequence[Choice]) -> Choice:
    """The first comes after the last."""
    return choices[(choices.index(current) + 1) % len(choices)]
