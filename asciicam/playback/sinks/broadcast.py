"""Sending what is shown to a virtual camera, at a steady rate.

player -> a sink draws the frame as others are to see it -> a thread sends the newest drawing, over and over
"""

import threading
from contextlib import closing
from dataclasses import replace
from time import monotonic
from typing import Self

from asciicam.arrays import Size
from asciicam.errors import AsciicamError
from asciicam.options import MAX_COLS, Depth
from asciicam.outputs.screen import BLANK
from asciicam.outputs.virtual_camera.virtual_camera import VirtualCamera
from asciicam.playback.player import Player
from asciicam.playback.worker import Rendered
from asciicam.render.renderer import Renderer
from asciicam.render.settings import Settings
from asciicam.render.viewport import framing
from asciicam.sources.source import PIXELS_PER_COLUMN, Frame, Notify, Source

FEWEST_FITTED_COLS = 80  # so that a terminal tucked into a corner does not make the call coarse
GRACE_SECONDS = 0.015  # for a drawing that is a little late, which the next would otherwise replace unseen
STUCK_SECONDS = 1.0  # nobody waits for the driver any longer

CELL_ASPECT = 2
NARROWEST_CELL = 4  # pixels; in less, a character is only a smudge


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


def for_call(shown: Renderer, picture: Size, frame: Size, cols: int, live: bool) -> Renderer:
    """With `cols` columns across a frame of that many pixels, and the rows that exactly fill it."""
    width, height = frame
    cols = min(cols, width // NARROWEST_CELL)
    square_rows = cols * height / width
    rows = max(1, round(square_rows / CELL_ASPECT))
    # A camera covers the frame, as it would without us. A film, a crop or a portrait is seen whole.
    covers = shown.fill or (live and shown.crop is None and picture[0] >= picture[1])
    return replace(
        shown,
        cols=cols,
        max_rows=rows,
        cell_aspect=square_rows / rows,
        crop=_part(shown, picture),
        fill=covers,
        zoom=1.0,
        centre=Settings.centre,
        mirror=False,
        trim=False,
    )


def shown_cols(shown: Settings, picture: Size) -> int:
    """How many of the viewer's columns lie across the part that the call gets."""
    (cols, _), window, _ = framing(shown, picture)
    width, *_ = _part(shown, picture)
    return round(cols * width / ((window.right - window.left) * picture[0]))


def _part(shown: Settings, picture: Size) -> tuple[int, int, int, int]:
    """The middle of what is shown, enlarged by the zoom whatever the terminal's shape. Like `crop`, but unmirrored."""
    window = framing(shown, picture).window
    width, height = shown.crop[:2] if shown.crop else picture
    left, width = _middle(window.left * picture[0], window.right * picture[0], width / shown.zoom)
    top, height = _middle(window.top * picture[1], window.bottom * picture[1], height / shown.zoom)
    return width, height, left, top


def _middle(start: float, stop: float, longest: float) -> tuple[int, int]:
    """The first pixel and the count, of at least one."""
    count = max(1, round(min(stop - start, longest)))
    return max(0, min(round((start + stop - count) / 2), round(stop) - count)), count
