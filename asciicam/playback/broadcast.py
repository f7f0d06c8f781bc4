"""Sending what is shown to a virtual camera, at a steady rate.

player -> a sink draws the frame as others are to see it -> a thread sends the newest drawing, over and over
"""

import threading
from contextlib import closing
from dataclasses import fields, replace
from time import monotonic
from typing import Self

from asciicam.errors import AsciicamError
from asciicam.options import MAX_COLS, Depth
from asciicam.outputs.virtual_camera import BLANK, VirtualCamera
from asciicam.playback.call_framing import for_call, shown_cols
from asciicam.playback.player import Player
from asciicam.playback.worker import Rendered
from asciicam.render.renderer import Renderer
from asciicam.render.settings import Settings
from asciicam.sources.base import Frame, Notify
from asciicam.sources.camera import PIXELS_PER_COLUMN

FEWEST_FITTED_COLS = 80  # so that a terminal tucked into a corner does not make the call coarse
STUCK_SECONDS = 1.0  # nobody waits for the driver any longer


class Broadcast:
    """Takes the camera over. Inside its `with` block that gets the newest drawing, and a blank before the first."""

    def __init__(self, camera: VirtualCamera, depth: Depth, notify: Notify) -> None:
        """Whatever has colour gets `depth`. `notify` hears if the driver fails, after which nothing is sent."""
        self.failed = False
        self.wanted_width = FEWEST_FITTED_COLS * PIXELS_PER_COLUMN  # like `Source.want_width`
        self._camera = camera
        self._depth = depth
        self._notify = notify
        self._renderer: Renderer | None = None
        self._run_of_frames: object = None  # that the renderer remembers
        self._newest = BLANK
        self._sent = BLANK
        self._sending = threading.Condition()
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

        def follow(rendered: Rendered) -> None:
            cols = player.worker.renderer.cols
            if cols == MAX_COLS:  # none were chosen
                cols = max(FEWEST_FITTED_COLS, shown_cols(rendered.renderer, rendered.frame.image.size))
            self.draw(rendered.frame, rendered.renderer, cols, player.source.live, (id(player), rendered.generation))

        player.sinks.append(follow)

    def draw(self, frame: Frame, shown: Renderer, cols: int, live: bool, run_of_frames: object) -> None:
        """Draw it for the call, on this thread. Frames are held steady while `run_of_frames` stays the same."""
        if self.failed:
            return
        colour = "none" if shown.color == "none" else self._depth
        renderer = replace(for_call(shown, frame.image.size, self._camera.size, cols, live), color=colour)
        if self._renderer is None or run_of_frames != self._run_of_frames or not _alike(renderer, self._renderer):
            self._renderer = renderer
            self._run_of_frames = run_of_frames
        self._newest = self._renderer.render(frame.image)

    def flush(self) -> None:
        """Wait until the newest drawing has been sent, but not for a driver that is stuck."""
        with self._sending:
            self._sending.wait_for(lambda: self._sent is self._newest, 1 / self._camera.rate + STUCK_SECONDS)

    def _run(self) -> None:
        try:
            with closing(self._camera):
                self._send_steadily()
        except AsciicamError as error:
            self._notify(str(error))
            self.failed = True

    def _send_steadily(self) -> None:
        due = monotonic()
        while not self._closed.wait(due - monotonic()):
            drawing = self._newest
            self._camera.send(drawing)
            with self._sending:
                self._sent = drawing
                self._sending.notify()
            due = max(due + 1 / self._camera.rate, monotonic())  # no burst makes up for a stall


def _alike(one: Settings, other: Settings) -> bool:
    return all(getattr(one, field.name) == getattr(other, field.name) for field in fields(Settings))
