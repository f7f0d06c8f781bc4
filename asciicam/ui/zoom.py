"""Zooming and panning, by keys and by the mouse. No Textual here."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from asciicam.arrays import Array
from asciicam.options import MAX_ZOOM
from asciicam.playback.player import Player
from asciicam.render.viewport import Framing

KEY_STEP = 2**0.5
WHEEL_STEP = 2**0.25
HARDLY_MORE = 1.05  # a zoom within this factor of another is not worth stopping at
SLIVER = 0.25  # of the width; a narrower picture grows two steps at a time
FEWEST_PIXELS = 8  # across what is shown; zooming further would show nothing new
PAN_SHARE = 0.25  # of what is shown, for each press
PAGE_SHARE = 0.9  # a page leaves a little of the one before
TOP = 0
BOTTOM = 1

type Cell = tuple[float, float]  # a column and a row, or so many of each


class Zoom:
    """It works from the wanted viewport, so presses add up even if no frame is drawn between them."""

    def __init__(self, player: Player) -> None:
        self._player = player
        self._at_full_width = False  # and to stay so, whatever becomes of the box
        player.on_input_end.append(self.leave_full_width)

    @property
    def sliver(self) -> bool:
        """Whether the picture takes so little of the width that `w` is worth a hint."""
        latest = self._player.latest
        return latest is not None and not latest.is_following and self._zoom < SLIVER * self._full_width()

    @property
    def scrolled(self) -> float | None:
        """How far down the view is, from 0 to 1. None if a zoom hides nothing above or below."""
        if self._player.latest is None or self._zoom == 1:
            return None
        view = self._player.framing().view
        hidden = 1 - (view.bottom - view.top)
        return view.top / hidden if hidden else None

    def leave_full_width(self) -> None:
        self._at_full_width = False

    def reset(self) -> None:
        self.leave_full_width()
        self._look_at(np.array([0.5, 0.5]), zoom=1.0, follows=True)

    @contextmanager
    def steady(self, keep_scale: bool = False) -> Iterator[None]:
        """Around a change of the box, which a zoom is relative to. The place and the full width are kept."""
        if self._player.latest is None or not (self._at_full_width or (keep_scale and self._zoom > 1)):
            yield
            return
        with self._player.together():
            before = self._player.framing()
            cols = self._zoom * self._unzoomed_cols()
            yield
            zoom = self._full_width() if self._at_full_width else min(max(cols / self._unzoomed_cols(), 1), MAX_ZOOM)
            centre = _centre(before)
            if self._player.status.still:  # it is being read, so its top row stays
                centre[1] = before.view.top + _extent(self._player.framing(zoom=zoom))[1] / 2
            self._look_at(centre, zoom=zoom)

    def step(self, factor: float, pointer: Cell | None = None) -> None:
        """What is under the pointer, or in the middle, stays there."""
        if not self._take_over():
            return
        zoom = self._stepped(factor)
        self._at_full_width = zoom > 1 and zoom == self._full_width()
        before = self._player.framing()
        after = self._player.framing(zoom=zoom)
        centre = _centre(before)
        if pointer:
            centre += self._from_middle(pointer, before) - self._from_middle(pointer, after)
        self._look_at(centre, zoom=zoom)

    def toggle_full_width(self) -> None:
        """A still is then read from its top."""
        if self._take_over():
            self._at_full_width = not self._at_full_width
            zoom = self._full_width() if self._at_full_width else 1
            self._look_at(np.array([0.5, TOP if self._player.status.still and zoom > 1 else 0.5]), zoom=zoom)

    def pan(self, across: float, down: float) -> None:
        """By shares of what is shown."""
        if self._take_over():
            shown = self._player.framing()
            self._look_at(_centre(shown) + _extent(shown) * (across, down))

    def drag(self, cells: Cell) -> None:
        """The picture follows the pointer."""
        if self._take_over():
            across, down = -np.divide(cells, self._player.framing().grid)
            self.pan(across, down)

    def scroll_to(self, edge: int) -> None:
        self._take_over()
        self._look_at(np.array([self._player.viewport.centre[0], edge]))

    def _take_over(self) -> bool:
        """From where following has put the view. False if there is no picture yet."""
        latest, wanted = self._player.latest, self._player.viewport
        if latest and wanted.is_following(self._player.renderer):
            shown = latest.viewport if latest.viewport.mirror == wanted.mirror else latest.viewport.flipped()
            self._player.viewport = shown.changed(follows=False)
        return latest is not None

    @property
    def _zoom(self) -> float:
        return self._player.viewport.zoom

    def _stepped(self, factor: float) -> float:
        """It stops at the full width on its way past."""
        zoom = self._zoom
        full_width = self._full_width()
        if min(zoom, zoom * factor) < SLIVER * full_width:
            factor *= factor
        stepped = min(zoom * factor, MAX_ZOOM) if zoom * factor > HARDLY_MORE else 1
        worth_a_stop = all(max(full_width / other, other / full_width) > HARDLY_MORE for other in (1, zoom))
        if worth_a_stop and min(zoom, stepped) < full_width < max(zoom, stepped):
            return full_width
        too_close = self._player.framing(zoom=stepped).pixels[0] < FEWEST_PIXELS
        return zoom if too_close and stepped > max(zoom, full_width) else stepped

    def _full_width(self) -> float:
        """The zoom at which the picture is as wide as its box."""
        return max(1, round(self._closest().grid[0] / self._unzoomed_cols(), 6))

    def _unzoomed_cols(self) -> float:
        """Across the whole picture, before rounding."""
        closest = self._closest()
        return closest.grid[0] / float(_extent(closest)[0]) / MAX_ZOOM

    def _closest(self) -> Framing:
        return self._player.framing(zoom=MAX_ZOOM, centre=(0, 0))

    def _from_middle(self, pointer: Cell, shown: Framing) -> Array:
        """In shares of the picture."""
        middle = np.subtract(self._player.area, shown.grid) // 2 + np.divide(shown.grid, 2)
        offset: Array = (np.add(pointer, 0.5) - middle) / shown.grid * _extent(shown)
        return offset

    def _look_at(self, centre: Array, **changes: float) -> None:
        self._player.viewport = self._player.viewport.changed(centre=tuple(centre.clip(0, 1).tolist()), **changes)


def _centre(shown: Framing) -> Array:
    """Of what is shown, which an edge of the picture may have kept from the centre that was asked for."""
    left, top, right, bottom = shown.view
    return np.array([(left + right) / 2, (top + bottom) / 2])


def _extent(shown: Framing) -> Array:
    left, top, right, bottom = shown.view
    return np.array([right - left, bottom - top], float)
