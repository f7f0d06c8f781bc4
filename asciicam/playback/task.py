"""A frame on its way through a player: to be drawn, and drawn."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from asciicam.arrays import Array
from asciicam.inference.batches import Progress
from asciicam.render.renderer import Renderer
from asciicam.render.text.frame import TextFrame
from asciicam.render.viewport import Framing, Viewport
from asciicam.sources.source import PIXELS_PER_COLUMN, Frame, Source

if TYPE_CHECKING:
    from asciicam.people.watcher import People


@dataclass(frozen=True)
class Task:
    """A frame, and how it is to be drawn."""

    source: Source
    frame: Frame
    generation: int  # frames of the same one are on one timeline
    renderer: Renderer  # with the box that fits
    wanted_cols: int  # whether or not they fit
    viewport: Viewport
    afresh: bool  # it is to owe nothing to the frames before
    people: "People | None"  # if the renderer watches for them; the viewport then frames any that it follows

    def showing(self, people: "People", viewport: Viewport) -> Task:
        return replace(self, people=people, viewport=viewport)

    @property
    def is_following(self) -> bool:
        return self.viewport.is_following(self.renderer)

    @property
    def framing(self) -> Framing:
        return self.viewport.framing(self.renderer, self.frame.image.size)

    def continues(self, other: Task) -> bool:
        """Whether only the frame differs."""
        return (self.generation, self.renderer, self.viewport) == (other.generation, other.renderer, other.viewport)

    def ask_for_pixels(self, cols_across: float = 0) -> None:
        """So that a camera shows more as it is zoomed. Something else may need `cols_across` the whole picture."""
        if self.viewport.crop is None:  # or the mode was chosen for the crop, as the camera opened
            (cols, _), window, *_ = self.framing
            self.source.want_width(round(PIXELS_PER_COLUMN * max(cols_across, cols / (window.right - window.left))))


@dataclass(frozen=True)
class Rendered(Task):
    text: TextFrame
    seen: Array | None  # what the network saw
    seconds: float  # that it took
    redraw: bool  # the same frame as last time


type Draw = Callable[[Task, Progress], TextFrame]


def draw_as_asked(task: Task, progress: Progress) -> TextFrame:
    if task.afresh:
        task.renderer.reset()
    return task.renderer.render(task.frame.image, progress, viewport=task.viewport, people=task.people)
