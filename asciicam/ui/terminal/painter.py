"""Sends the cells that change straight to the terminal's output queue.

Passing frames through Textual's compositor would cost more than rendering them, and resend whole rows.
"""

from collections import deque
from collections.abc import Callable
from time import monotonic

import numpy as np
from textual.geometry import Region

from asciicam.arrays import Array, Size
from asciicam.outputs.screen import Screen, centred
from asciicam.ui.terminal.descriptors import BEGIN_UPDATE, END_UPDATE, Paint
from asciicam.ui.terminal.scene import Label, Scene, labels

# The frame rate is measured over whichever of these is shorter.
RATE_FRAMES = 30
RATE_SECONDS = 2


class Painter:
    """Paints the top left of the terminal. At most one scene is on its way, so a slow link gets the newest."""

    def __init__(
        self,
        scene: Callable[[], Scene | None],
        write: Callable[[Paint], None],
        call_soon: Callable[[Callable[[], None]], None],
    ) -> None:
        """`scene` gives what is to be shown now, or None to leave things as they are."""
        self._scene = scene
        self._write = write
        self._call_soon = call_soon
        self._terminal = Screen()
        self._area: Size = (0, 0)
        self._overlay = Region()  # where Textual has something of its own
        self._shown: Scene | None = None
        self._labels: list[Label] = []
        self._covered: Array | None = None  # by those and the overlay
        self._intact = False  # the terminal shows what was last sent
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

    def update(self) -> None:
        """The scene may have changed."""
        if self._sending or not min(self._area):
            return
        scene = self._scene() or self._shown
        if scene and (scene != self._shown or not self._intact) and (codes := self._codes(scene)):
            paint = Paint(BEGIN_UPDATE + codes + END_UPDATE)
            paint.on_sent = lambda: self._call_soon(self._sent)
            self._sending = True
            self._write(paint)

    def resize(self, area: Size) -> None:
        self._area = area
        self._intact = False

    def repaint(self, overlay: Region) -> None:
        """Every cell but the overlay's, since Textual has blanked some."""
        self._overlay = overlay
        self._intact = False
        self.update()

    def _codes(self, scene: Scene) -> str:
        if self._shown is None or scene.frame is not self._shown.frame:
            self._painted_at.append(monotonic())
        self._shown = scene
        wanted = [label for label in labels(scene, self._area) if not label.region.intersection(self._overlay)]
        text = ""
        if wanted != self._labels or not self._intact:
            # Every cell, since a terminal may not agree with us on how many a label's characters took.
            self._terminal.forget()
            self._labels = wanted
            self._covered = self._cells_under([self._overlay, *(label.region for label in wanted)])
            self._intact = True
            text = "".join(label.codes for label in wanted)
        return self._terminal.update(centred(scene.frame, self._area), self._covered) + text

    def _cells_under(self, regions: list[Region]) -> Array | None:
        covered = np.zeros(self._area[::-1], bool)
        for left, top, right, bottom in (region.corners for region in regions):
            covered[max(top, 0) : bottom, max(left, 0) : right] = True
        return covered if covered.any() else None

    def _sent(self) -> None:
        self._sending = False
        self.update()
