"""The picture's place in the layout. Textual sees it blank, and the painter fills it."""

from textual import events
from textual.geometry import Offset, Region
from textual.strip import Strip
from textual.widget import Widget

from asciicam.ui.zoom import WHEEL_STEP, Zoom


class Canvas(Widget):
    """Must lie in the top left corner. The wheel zooms, and dragging pans."""

    def __init__(self, zoom: Zoom) -> None:
        super().__init__()
        self._zoom = zoom
        self._held_at: Offset | None = None

    def render_lines(self, crop: Region) -> list[Strip]:
        return [Strip.blank(crop.width)] * crop.height

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self._zoom.step(WHEEL_STEP, event.offset)

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self._zoom.step(1 / WHEEL_STEP, event.offset)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._held_at = event.offset

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if not event.button:
            self._held_at = None  # it was let go somewhere else
        elif self._held_at is not None:
            self._zoom.drag(event.offset - self._held_at)
            self._held_at = event.offset

    def on_mouse_up(self) -> None:
        self._held_at = None
