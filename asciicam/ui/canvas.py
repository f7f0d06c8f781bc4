"""The picture. Textual sees a blank widget, and the cells that change go straight to its output queue.

Passing frames through Textual's compositor would cost more than rendering them, and resend whole rows.
"""

import asyncio
from collections import deque
from time import monotonic

import numpy as np
from textual._compositor import ChopsUpdate
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from asciicam.outputs.screen import Screen, centred
from asciicam.render.frame import TextFrame
from asciicam.ui.terminal import BEGIN_UPDATE, END_UPDATE, Paint


class Canvas(Widget):
    """Must lie in the top left corner. At most one frame is on its way, so a slow link gets the newest."""

    def __init__(self, overlay: Widget) -> None:
        super().__init__()
        self._overlay, self._terminal = overlay, Screen()
        self._frame: TextFrame | None = None
        self._outdated = self._sending = self._new = False
        self._painted_at: deque[float] = deque(maxlen=30)

    @property
    def rate(self) -> float:
        """Frames shown a second, lately."""
        times = [time for time in self._painted_at if time > self._painted_at[-1] - 2]
        times = times if len(times) > 1 else list(self._painted_at)[-2:]
        return (len(times) - 1) / (times[-1] - times[0] + 1e-9) if len(times) > 1 else 0

    def show(self, frame: TextFrame) -> None:
        self._frame, self._outdated, self._new = frame, True, True
        self._paint()

    def render_lines(self, crop: Region) -> list[Strip]:
        return [Strip.blank(crop.width)] * crop.height

    def repair(self, drawn: object) -> None:
        """Paint everything again if what Textual has just drawn blanked some of it."""
        if not isinstance(drawn, ChopsUpdate) or any(row < self.size.height for row, _, _ in drawn.spans):
            self._terminal.forget()
            self._outdated = True
            self._paint()

    def _paint(self) -> None:
        driver, (cols, rows) = self.app._driver, self.size
        if self._sending or not (self._outdated and self._frame and driver and cols and rows):
            return
        covered = None
        if self._overlay.display:
            covered = np.zeros((rows, cols), bool)
            left, top, right, bottom = self._overlay.region.corners
            covered[max(top, 0) : bottom, max(left, 0) : right] = True
        if self._new:
            self._painted_at.append(monotonic())
        self._outdated = self._new = False
        if cells := self._terminal.update(centred(self._frame, (cols, rows)), covered):
            paint, loop = Paint(BEGIN_UPDATE + cells + END_UPDATE), asyncio.get_running_loop()
            paint.on_sent = lambda: loop.call_soon_threadsafe(self._sent)
            self._sending = True
            driver.write(paint)

    def _sent(self) -> None:
        self._sending = False
        if self.is_running:
            self._paint()
