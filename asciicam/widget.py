"""`AsciiVideo`: a video, a picture or a camera in any Textual layout, through Textual's public API only."""

import asyncio
from concurrent.futures import Future
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from rich.segment import Segment
from rich.text import Text
from textual.geometry import Region, Size
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from asciicam.convert.reader import PathOrUrl, Video, close_opened, log_notice, open_video
from asciicam.errors import AsciicamError, printable
from asciicam.options import MAX_COLS, MAX_ROWS, Background
from asciicam.outputs.screen import centred
from asciicam.playback.player import Player
from asciicam.render.renderer import Renderer
from asciicam.render.text.frame import TextFrame
from asciicam.sources.source import Notify
from asciicam.threads import in_background, settle
from asciicam.ui.strips import row_strip

__all__ = ["AsciiVideo"]

JOIN_SECONDS = 1.0  # on unmount, for each thread; one that is stuck in a stream ends when it wakes


class AsciiVideo(Widget):
    """Plays from when it is mounted until it is removed, as large as fits, and centred."""

    DEFAULT_CSS = """
    AsciiVideo {
        width: 1fr;
        height: 1fr;
    }
    """
    ALLOW_SELECT = False

    @dataclass
    class Failed(Message):
        """The source or the model cannot be used. The widget shows why, in place of the picture."""

        video: "AsciiVideo"
        error: AsciicamError

        @property
        def control(self) -> "AsciiVideo":
            return self.video

    class Changed(Message, bubble=False):
        """From the player's threads to the widget itself."""

        def __init__(self, error: Exception | None = None) -> None:
            super().__init__()
            self.error = error

    @dataclass
    class Opened(Message, bubble=False):
        """From the thread that opens the source to the widget itself."""

        opening: Future[Video]

    def __init__(
        self,
        source: PathOrUrl | None = None,
        *,
        camera: int | None = None,
        loop: bool = False,
        mute: bool = False,
        notify: Notify = log_notice,
        name: str | None = None,
        id: str | None = None,
        classes: str | None = None,
        **settings: Any,
    ) -> None:
        """`settings` are those of `Renderer`. Its `cols` is the most to use, and `background` follows the theme."""
        super().__init__(name=name, id=id, classes=classes)
        self.error: AsciicamError | None = None
        self._source = source
        self._camera = camera
        self._looping = loop
        self._mute = mute
        self._on_notice = notify
        defaults: dict[str, Any] = {"cols": MAX_COLS, "max_rows": MAX_ROWS, "mirror": camera is not None}
        self._renderer = Renderer(**defaults | settings)
        self._follows_theme = "background" not in settings
        self._opening: Future[Video] | None = None
        # What the controls asked for before there was a player.
        self._start_time = 0.0
        self._start_paused = False
        self._player: Player | None = None
        self._picture_size: tuple[int, int] | None = None  # in pixels
        self._cells: TextFrame | None = None  # the frame, centred in the widget

    @property
    def frame(self) -> TextFrame | None:
        """The last one drawn."""
        return self._player.latest.text if self._player and self._player.latest else None

    @property
    def paused(self) -> bool:
        return self._player.transport.paused if self._player else self._start_paused

    def toggle_pause(self) -> None:
        """At the end, play again."""
        if self._player:
            self._player.transport.toggle_pause()
        else:
            self._start_paused = not self._start_paused

    def seek(self, time: float) -> None:
        """To so many seconds from the start."""
        if self._player:
            self._player.transport.seek(time)
        else:
            self._start_time = time

    def adjust(self, **settings: Any) -> None:
        """Change some of `Renderer`'s settings."""
        self._apply(**settings)
        self._follows_theme &= "background" not in settings
        self.refresh(layout=True)

    # Its life.

    def on_mount(self) -> None:
        self.error = None
        self.watch(self.app, "theme", self._follow_theme)
        cols = min(self._renderer.cols, self.app.size.width)
        open_source = partial(
            open_video, self._source, camera=self._camera, cols=cols, reconnect=True, notify=self._on_notice
        )
        if self._camera is None:
            self._opening = in_background(open_source, "opening")
        else:
            self._opening = Future()
            settle(self._opening, open_source)  # here, since macOS asks for permission only on the main thread
        self._opening.add_done_callback(lambda opening: self.post_message(self.Opened(opening)))

    def on_ascii_video_opened(self, message: Opened) -> None:
        if message.opening is not self._opening:
            return
        try:
            source = message.opening.result().source
        except AsciicamError as error:
            self._fail(error)
            return
        self._player = Player(source, self._renderer, self._on_notice, loop=self._looping, muted=self._mute)
        self._player.on_change = self._post_change
        self._player.on_failure = self._post_change
        self.seek(self._start_time)
        if self._start_paused:
            self.toggle_pause()
        self._fit(self.size)
        self._player.start()

    async def on_unmount(self) -> None:
        await self._stop()

    def on_resize(self) -> None:
        self._fit(self.size)

    def on_show(self) -> None:
        self._fit(self.size)

    def on_hide(self) -> None:
        self._fit(Size(0, 0))  # it plays on, but nothing is drawn

    async def on_ascii_video_changed(self, message: Changed) -> None:
        if message.error is None:
            self._show_latest()
            return
        await self._stop()
        if not isinstance(message.error, AsciicamError):
            raise message.error
        self._fail(message.error)

    def _post_change(self, error: Exception | None = None) -> None:
        self.post_message(self.Changed(error))

    async def _stop(self) -> None:
        if self._player:
            self._player.transport.close()  # first, or it would take the closed source for a failure
        if self._opening:
            self._opening.add_done_callback(close_opened)
            self._opening = None
        if self._player:
            await asyncio.to_thread(self._player.close, JOIN_SECONDS)

    def _fail(self, error: AsciicamError) -> None:
        self.error = error
        self.refresh(layout=True)
        self.post_message(self.Failed(self, error))

    def _apply(self, **settings: Any) -> None:
        self._renderer = replace(self._renderer, **settings)
        if self._player:
            self._player.worker.adjust(**settings)

    def _follow_theme(self) -> None:
        background: Background = "dark" if self.app.current_theme.dark else "light"
        if self._follows_theme and background != self._renderer.background:
            self._apply(background=background)

    # Its size and its picture.

    def get_content_width(self, container: Size, viewport: Size) -> int:
        """For `width: auto`."""
        return min(self._renderer.cols, container.width)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        """For `height: auto`: the rows that the picture has at that width."""
        if self.error:
            return len(self._error_lines(width))
        if self._picture_size is None:
            return 1  # room for a first frame, which tells the picture's shape
        cols = max(1, min(self._renderer.cols, width))
        return replace(self._renderer, cols=cols, fill=False, zoom=1).rows(self._picture_size)

    def render_lines(self, crop: Region) -> list[Strip]:
        if self._cells and self._cells.size != self.size:
            self._fit(self.size)  # a change of border or padding comes with no event
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        width = self.size.width
        if self.error:
            lines = self._error_lines(width)
            text = lines[y] if y < len(lines) else ""
            return Strip([Segment(text, self.rich_style)]).adjust_cell_length(width, self.rich_style)
        if self._cells is None or y >= self._cells.size[1]:
            return Strip.blank(width, self.rich_style)
        return row_strip(self._cells, y, self.rich_style).adjust_cell_length(width, self.rich_style)

    def _error_lines(self, width: int) -> list[str]:
        return [line.plain for line in Text(printable(str(self.error))).wrap(self.app.console, max(1, width))]

    def _fit(self, area: Size) -> None:
        if self._player:
            self._player.worker.resize(area)
            self._show_latest()

    def _show_latest(self) -> None:
        latest = self._player.latest if self._player else None
        if latest is None or not self.size.area:
            return
        if latest.frame.image.size != self._picture_size:
            self._picture_size = latest.frame.image.size
            self.refresh(layout=True)
        before = self._cells
        # Textual brings colours down to what the terminal has, so it gets the ones that are meant to be seen.
        text = latest.text
        shown = replace(text, colours=text.shown_colours(), backgrounds=text.shown_backgrounds(), depth="truecolor")
        self._cells = centred(shown, self.size)
        if before is None or before.size != self._cells.size:
            self.refresh()
        elif changed_rows := np.flatnonzero(self._cells.differs_from(before).any(axis=1)).tolist():
            self.refresh(*(Region(0, y, self.size.width, 1) for y in changed_rows))
