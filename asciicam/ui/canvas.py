"""The picture. Textual sees a blank widget, and the cells that change go straight to its output queue.

Passing frames through Textual's compositor would cost more than rendering them, and resend whole rows.
"""

import asyncio
from collections import deque
from collections.abc import Callable
from time import monotonic

import numpy as np
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from asciicam.arrays import Array
from asciicam.outputs.screen import Screen, centred
from asciicam.render.frame import TextFrame
from asciicam.ui.terminal import BEGIN_UPDATE, END_UPDATE, Paint

# The frame rate is measured over whichever of these is shorter.
RATE_FRAMES = 30
RATE_SECONDS = 2


class Canvas(Widget):
    """Must lie in the top left corner. At most one frame is on its way, so a slow link gets the newest."""

    def __init__(self, overlay: Widget, write: Callable[[Paint], None]) -> None:
        super().__init__()
        self._overlay = overlay
        self._write = write
        self._terminal = Screen()
        self._frame: TextFrame | None = None
        self._dirty = False  # the terminal does not show that frame
        self._counted = False  # that frame is part of the frame rate
        self._sending = False
        self._painted_at: deque[float] = deque(maxlen=RATE_FRAMES)

    @property
    def frame_rate(self) -> float:
        """Frames shown a second, lately."""
        times = [time for time in self._painted_at if time > self._painted_at[-1] - RATE_SECONDS]
        if len(times) < 2:
            times = list(self._painted_at)[-2:]
        seconds = times[-1] - times[0] if times else 0
        return (len(times) - 1) / seconds if seconds else 0

    def show(self, frame: TextFrame) -> None:
        self._frame = frame
        self._dirty = True
        self._counted = False
        self._paint()

    def repaint(self) -> None:
        """Every cell, since Textual has blanked some."""
        self._terminal.forget()
        self._dirty = True
        self._paint()

    def render_lines(self, crop: Region) -> list[Strip]:
        return [Strip.blank(crop.width)] * crop.height

    def _paint(self) -> None:
        if self._sending or not (self._dirty and self._frame and self.size.area):
            return
        if not self._counted:
            self._painted_at.append(monotonic())
        self._dirty = False
        self._counted = True
        if codes := self._terminal.update(centred(self._frame, self.size), self._covered()):
            loop = asyncio.get_running_loop()
            paint = Paint(BEGIN_UPDATE + codes + END_UPDATE)
            paint.on_sent = lambda: loop.call_soon_threadsafe(self._sent)
            self._sending = True
            self._write(paint)

    def _covered(self) -> Array | None:
        """The cells under the overlay."""
        if not self._overlay.display:
            return None
        covered = np.zeros((self.size.height, self.size.width), bool)
        left, top, right, bottom = self._overlay.region.corners
        covered[max(top, 0) : bottom, max(left, 0) : right] = True
        return covered

    def _sent(self) -> None:
        self._sending = False
        if self.is_running:
            self._paint()
