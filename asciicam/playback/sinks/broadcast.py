"""Sending what is shown to a virtual camera, at a steady rate.

a task -> `draw` makes the frame as others are to see it -> a thread sends the newest drawing, over and over
"""

import threading
from contextlib import closing
from dataclasses import replace
from time import monotonic
from typing import NamedTuple

from asciicam.arrays import Size
from asciicam.closable import Closable
from asciicam.errors import AsciicamError, Notify
from asciicam.inference.batches import Progress, unheard
from asciicam.options import MAX_COLS, Depth
from asciicam.outputs.screen import BLANK
from asciicam.outputs.virtual_camera.virtual_camera import VirtualCamera
from asciicam.playback.task import Task, draw_as_asked
from asciicam.render.renderer import Renderer
from asciicam.render.text.frame import TextFrame
from asciicam.render.viewport import Crop, Viewport
from asciicam.threads import spawn

FEWEST_FITTED_COLS = 80  # so that a terminal tucked into a corner does not make the call coarse
GRACE_SECONDS = 0.015  # for a drawing that is a little late, which the next would otherwise replace unseen
STUCK_SECONDS = 1.0  # nobody waits for the driver any longer

# Of the viewer's box, as its width over its height. In any other, covering the frame would cut into a followed face.
COVERING_SHAPES = 1.5, 2.0

CELL_ASPECT = 2
NARROWEST_CELL = 4  # pixels; in less, a character is only a smudge


class Broadcast(Closable):
    """Takes the camera over. Until `close` that gets the newest drawing, and a blank before the first."""

    def __init__(self, camera: VirtualCamera, depth: Depth, notify: Notify) -> None:
        """Whatever has colour gets `depth`. `notify` hears if the driver fails, after which nothing is sent."""
        self.failed = False
        self._camera = camera
        self._depth = depth
        self._notify = notify
        self._last: Task | None = None  # which these two were made for
        self._renderer = Renderer()
        self._viewport = Viewport()
        self._newest = BLANK
        self._sent = BLANK
        self._changed = threading.Condition()
        self._closed = threading.Event()
        self._thread = spawn(self._run, "broadcast")

    def close(self) -> None:
        self._closed.set()
        self._thread.join(STUCK_SECONDS)

    def draw(self, task: Task, progress: Progress = unheard) -> TextFrame:
        """Draw for the call what the user sees, on this thread."""
        if self.failed:
            return BLANK
        renderer, viewport = self._laid_out(task)
        drawing = draw_as_asked(replace(task, renderer=renderer, viewport=viewport), progress)
        with self._changed:
            self._newest = drawing
            self._changed.notify_all()
        return drawing

    def flush(self) -> None:
        """Wait until the newest drawing has been sent, but not for a driver that is stuck."""
        with self._changed:
            self._changed.wait_for(lambda: self._sent is self._newest, 1 / self._camera.rate + STUCK_SECONDS)

    def _laid_out(self, task: Task) -> tuple[Renderer, Viewport]:
        """A viewport that moves keeps its renderer, and so its exposure."""
        if not (self._last and task.continues(self._last) and task.frame.image.size == self._last.frame.image.size):
            cols = task.wanted_cols if task.wanted_cols != MAX_COLS else max(FEWEST_FITTED_COLS, _view(task).cols)
            task.ask_for_pixels(cols * task.viewport.zoom)
            renderer, self._viewport = for_call(task, self._camera.size, cols)
            if renderer.color != "none":
                renderer = replace(renderer, color=self._depth)
            if not renderer.draws_like(self._renderer):
                self._renderer = renderer
        self._last = task
        return self._renderer, self._viewport

    def _run(self) -> None:
        try:
            with closing(self._camera):
                self._send_steadily()
        except AsciicamError as error:
            self._notify(str(error))
        finally:
            self.failed = not self._closed.is_set()

    def _send_steadily(self) -> None:
        period = 1 / self._camera.rate
        due = monotonic()
        while not self._closed.wait(due - monotonic()):
            with self._changed:
                self._changed.wait_for(lambda: self._sent is not self._newest, GRACE_SECONDS)
                drawing = self._newest
            self._camera.send(drawing)
            with self._changed:
                self._sent = drawing
                self._changed.notify_all()
            due = max(due + period, monotonic() - period)  # no burst makes up for a stall


class _View(NamedTuple):
    """What the call gets of the viewer's picture."""

    crop: Crop
    cols: int  # of the viewer's, that lie across it
    may_be_cut: bool  # to cover the call's frame


def for_call(task: Task, frame: Size, cols: int) -> tuple[Renderer, Viewport]:
    """With `cols` columns across a frame of that many pixels: unmirrored, and never more than the user sees."""
    width, height = frame
    cols = min(cols, width // NARROWEST_CELL)
    square_rows = cols * height / width
    rows = max(1, round(square_rows / CELL_ASPECT))
    view = _view(task)
    # A camera covers the frame, as it would without us. A film, a crop or a portrait is seen whole.
    picture = task.frame.image.size
    is_plain_camera = task.source.live and task.viewport.crop is None and picture[0] >= picture[1]
    covers = view.may_be_cut and (task.renderer.fill or is_plain_camera)
    renderer = replace(task.renderer, cols=cols, max_rows=rows, cell_aspect=square_rows / rows, fill=covers, trim=False)
    return renderer, Viewport(crop=view.crop)


def _view(task: Task) -> _View:
    """All that is followed, or else the middle of what is shown, enlarged by the zoom whatever the terminal's shape."""
    if task.is_following:
        box = task.renderer
        shape = box.cols / (box.max_rows or 1) / box.cell_aspect
        return _View(_crop(task, zoom=1), box.cols, may_be_cut=COVERING_SHAPES[0] <= shape <= COVERING_SHAPES[1])
    crop = _crop(task, task.viewport.zoom)
    shown = task.framing
    return _View(crop, round(shown.grid[0] * crop[0] / shown.pixels[0]), may_be_cut=True)


def _crop(task: Task, zoom: float) -> Crop:
    """The middle of what is shown, with each side at most that of the picture over `zoom`."""
    picture, window = task.frame.image.size, task.framing.window
    width, height = task.viewport.crop[:2] if task.viewport.crop else picture
    left, width = _middle(window.left * picture[0], window.right * picture[0], width / zoom)
    top, height = _middle(window.top * picture[1], window.bottom * picture[1], height / zoom)
    return width, height, left, top


def _middle(start: float, stop: float, longest: float) -> tuple[int, int]:
    """The first pixel and the count, of at least one."""
    count = max(1, round(min(stop - start, longest)))
    return max(0, min(round((start + stop - count) / 2), round(stop) - count)), count
