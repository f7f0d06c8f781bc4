"""Small things that are done with every rendered frame."""

from collections import deque
from collections.abc import Callable
from statistics import median_low
from typing import TypeAlias

from asciicam.playback.transport import Transport
from asciicam.playback.worker import Rendered
from asciicam.render.renderer import Renderer
from asciicam.render.viewport import framing
from asciicam.sources.source import PIXELS_PER_COLUMN, Sound, Source

Sink: TypeAlias = Callable[[Rendered], None]  # called on the worker's thread, which waits for it
SoundSink: TypeAlias = Callable[[Sound, int], None]  # called on the transport's, with the generation

TIMED_FRAMES = 3  # the fewest whose median ignores one slow frame


class LeadEstimate:
    """Has frames handed over as early as they take to draw."""

    def __init__(self, transport: Transport) -> None:
        self._transport = transport
        self._seconds: deque[float] = deque(maxlen=TIMED_FRAMES)

    def __call__(self, rendered: Rendered) -> None:
        self._seconds.append(rendered.seconds)
        self._transport.lead = median_low(self._seconds)


class WidthRequest:
    """Tells the source how many pixels the drawing could use, so that a camera shows more as it is zoomed."""

    def __init__(self, source: Source) -> None:
        self.least = 0  # pixels that something else needs
        self._source = source
        self._renderer: Renderer | None = None

    def __call__(self, rendered: Rendered) -> None:
        # A crop is in pixels, so in another mode it would show another part.
        if rendered.renderer is not self._renderer and rendered.renderer.crop is None:
            self._renderer = rendered.renderer
            (cols, _), window, _ = framing(rendered.renderer, rendered.frame.image.size)
            self._source.want_width(max(self.least, round(cols * PIXELS_PER_COLUMN / (window.right - window.left))))


class FrameLimit:
    """Says when so many frames have been drawn. Drawing one again does not count."""

    def __init__(self, frames: int, on_reached: Callable[[], None]) -> None:
        self._remaining = frames
        self._on_reached = on_reached

    def __call__(self, rendered: Rendered) -> None:
        if not rendered.redraw:
            self._remaining -= 1
            if self._remaining == 0:
                self._on_reached()
