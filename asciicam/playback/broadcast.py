"""Sending what is shown to a virtual camera, at a steady rate.

player -> a sink draws the frame as others are to see it -> a thread sends the newest drawing, over and over
"""

import threading
from contextlib import closing
from dataclasses import replace
from time import monotonic
from typing import Self

from asciicam.errors import AsciicamError
from asciicam.options import MAX_COLS, Depth
from asciicam.outputs.screen import BLANK
from asciicam.outputs.virtual_camera import VirtualCamera
from asciicam.playback.call_framing import for_call, shown_cols
from asciicam.playback.player import Player
from asciicam.playback.worker import Rendered
from asciicam.render.renderer import Renderer
from asciicam.sources.base import PIXELS_PER_COLUMN, Frame, Notify, Source

FEWEST_FITTED_COLS = 80  # so that a terminal tucked into a corner does not make the call coarse
GRACE_SECONDS = 0.015  # for a drawing that is a little late, which the next would otherwise replace unseen
STUCK_SECONDS = 1.0  # nobody waits for the driver any longer


class Broadcast:
    """Takes the camera over. Inside its `with` block that gets the newest drawing, and a blank before the first."""

    def __init__(self, camera: VirtualCamera, depth: Depth, notify: Notify) -> None:
        """Whatever has colour gets `depth`. `notify` hears if the driver fails, after which nothing is sent."""
        self.failed = False
        self._camera = camera
        self._depth = depth
        self._notify = notify
        self._renderers: dict[object, Renderer] = {}  # only the latest, by what it was made for
        self._newest = BLANK
        self._sent = BLANK
        self._changed = threading.Condition()
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._run, name="asciicam-broadcast", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closed.set()
        self._thread.join(STUCK_SECONDS)

    def attach(self, player: Player) -> None:
        """Follow its frames and its settings. Call it before the player starts."""

        def cols_for(rendered: Rendered) -> int:
            if (chosen := player.worker.renderer.cols) != MAX_COLS:
                return chosen
            return max(FEWEST_FITTED_COLS, shown_cols(rendered.renderer, rendered.frame.image.size))

        def ask_for_pixels(rendered: Rendered) -> None:
            player.width_request.least = round(cols_for(rendered) * PIXELS_PER_COLUMN * rendered.renderer.zoom)

        def follow(rendered: Rendered) -> None:
            self.draw(player.source, rendered.frame, rendered.generation, rendered.renderer, cols_for(rendered))

        player.sinks.insert(player.sinks.index(player.width_request), ask_for_pixels)
        player.sinks.append(follow)

    def draw(self, source: Source, frame: Frame, generation: int, shown: Renderer, cols: int) -> None:
        """Draw it for the call, on this thread. `shown` is how the user sees it."""
        if self.failed:
            return
        purpose = source, generation, frame.image.size, shown, cols
        renderer = self._renderers.get(purpose)
        if renderer is None:
            framed = for_call(shown, frame.image.size, self._camera.size, cols, source.live)
            renderer = replace(framed, color="none" if shown.color == "none" else self._depth)
            self._renderers = {purpose: renderer}
        drawing = renderer.render(frame.image)
        with self._changed:
            self._newest = drawing
            self._changed.notify_all()

    def flush(self) -> None:
        """Wait until the newest drawing has been sent, but not for a driver that is stuck."""
        with self._changed:
            self._changed.wait_for(lambda: self._sent is self._newest, 1 / self._camera.rate + STUCK_SECONDS)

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
