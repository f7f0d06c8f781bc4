"""`AsciiVideo`: a video, a picture or a camera in any Textual layout, through Textual's public API only."""

import asyncio
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
from rich.color import Color
from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.geometry import Region, Size
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from asciicam.arrays import Array
from asciicam.errors import AsciicamError, Notify, log_notice, printable
from asciicam.options import MAX_COLS, MAX_ROWS, Background
from asciicam.outputs.screen import centred
from asciicam.playback.now_playing import PlayOptions
from asciicam.playback.player import Player
from asciicam.playback.playlist import Playlist
from asciicam.render.renderer import Picture, Renderer
from asciicam.render.text.ansi import SPACE
from asciicam.render.text.frame import TextFrame
from asciicam.sources import own
from asciicam.sources.inputs import Input, PathOrUrl, named
from asciicam.sources.opening import open_source
from asciicam.sources.source import Source

__all__ = ["AsciiVideo"]

JOIN_SECONDS = 1.0  # on unmount, for each thread; one that is stuck in a stream ends when it wakes
VIEWPORT_SETTINGS = ("crop", "mirror", "zoom", "centre")

CACHED_STYLES = 8192  # about a large frame's worth of colours
OWN = -1  # in place of a colour: the widget's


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

        video: AsciiVideo
        error: AsciicamError

        @property
        def control(self) -> AsciiVideo:
            return self.video

    class Changed(Message, bubble=False):
        """From the player's threads to the widget itself."""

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
        self._feed = own.Feed() if source is None and camera is None else None
        self._input = Input(own.NAME) if self._feed else named(source, camera)
        self._options = PlayOptions(loop=loop, muted=mute)
        self._on_notice = notify
        self._follows_theme = "background" not in settings
        defaults: dict[str, Any] = {"cols": MAX_COLS, "max_rows": MAX_ROWS, "mirror": self._input.mirrored}
        self._player = self._make_player(Renderer(**defaults | settings))
        self._stopped = False
        self._picture_size: tuple[int, int] | None = None  # in pixels
        self._cells: TextFrame | None = None  # the frame, centred in the widget

    @property
    def frame(self) -> TextFrame | None:
        """The last one drawn."""
        return self._player.latest.text if self._player.latest else None

    @property
    def paused(self) -> bool:
        return self._player.status.paused

    def show(self, picture: Picture) -> None:
        """For a widget with no source: draw whatever `Renderer.render` takes. Any thread may call it, at any rate."""
        if self._feed is None:
            raise ValueError("this widget plays its source; make one with none to show your own pictures")
        self._feed.put(picture)

    def toggle_pause(self) -> None:
        """At the end, play again."""
        self._player.toggle_pause()

    def seek(self, time: float) -> None:
        """To so many seconds from the start."""
        self._player.seek(time)

    def adjust(self, **settings: Any) -> None:
        """Change some of `Renderer`'s settings."""
        moves = {name: settings.pop(name) for name in VIEWPORT_SETTINGS if name in settings}
        viewport = self._player.viewport.changed(**moves)
        with self._player.together():
            if settings:
                self._player.adjust(**settings)
            self._player.viewport = viewport
        self._follows_theme &= "background" not in settings
        self.refresh(layout=True)

    # Its life.

    def on_mount(self) -> None:
        if self._stopped:  # it has been mounted before
            viewport = self._player.viewport
            self._player = self._make_player(self._player.renderer)
            self._player.viewport = viewport
        self._stopped = False
        self.error = None
        self.watch(self.app, "theme", self._follow_theme)
        self._camera_cols = min(self._player.renderer.cols, self.app.size.width)
        self._player.start(lambda: self.post_message(self.Changed()))

    async def on_unmount(self) -> None:
        self._stopped = True
        await asyncio.to_thread(self._player.close, JOIN_SECONDS)

    def on_resize(self) -> None:
        self._fit(self.size)

    def on_show(self) -> None:
        self._fit(self.size)

    def on_hide(self) -> None:
        self._fit(Size(0, 0))  # it plays on, but nothing is drawn

    def on_ascii_video_changed(self) -> None:
        self._player.update()
        self._show_latest()

    def _make_player(self, renderer: Renderer) -> Player:
        player = Player(Playlist([self._input], self._open, self._fail), renderer, self._on_notice, self._options)
        player.lookout.on_failure = player.fail
        return player

    def _open(self, input: Input) -> Source:
        if self._feed:
            return own.FedSource(self._feed)
        return open_source(input, self._on_notice, cols=self._camera_cols, reconnect=True)

    def _fail(self, error: AsciicamError) -> None:
        self._player.stop()
        self.error = error
        self.refresh(layout=True)
        self.post_message(self.Failed(self, error))

    def _follow_theme(self) -> None:
        background: Background = "dark" if self.app.current_theme.dark else "light"
        if self._follows_theme and background != self._player.renderer.background:
            self._player.adjust(background=background)

    # Its size and its picture.

    def get_content_width(self, container: Size, viewport: Size) -> int:
        """For `width: auto`."""
        return min(self._player.renderer.cols, container.width)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        """For `height: auto`: the rows that the picture has at that width."""
        if self.error:
            return len(self._error_lines(width))
        if self._picture_size is None:
            return 1  # room for a first frame, which tells the picture's shape
        cols = max(1, min(self._player.renderer.cols, width))
        settings = replace(self._player.renderer, cols=cols, fill=False)
        return self._player.viewport.changed(zoom=1).framing(settings, self._picture_size).grid[1]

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
        return _row_strip(self._cells, y, self.rich_style).adjust_cell_length(width, self.rich_style)

    def _error_lines(self, width: int) -> list[str]:
        return [line.plain for line in Text(printable(str(self.error))).wrap(self.app.console, max(1, width))]

    def _fit(self, area: Size) -> None:
        self._player.area = area
        self._show_latest()

    def _show_latest(self) -> None:
        latest = self._player.latest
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


def _row_strip(frame: TextFrame, y: int, base: Style) -> Strip:
    """One row. `base` gives the ink and the background wherever the frame has none."""
    glyphs = frame.glyphs[y]
    text = glyphs.astype("<u4").tobytes().decode("utf-32-le")
    inks = np.full(len(text), OWN)
    backgrounds = np.full(len(text), OWN)
    if frame.colours is not None:
        # A space shows no ink, so it takes that of the character before it, and joins its segment.
        last_inked = np.maximum.accumulate(np.where(glyphs != SPACE, np.arange(len(text)), 0))
        inks = _packed(frame.colours[y])[last_inked]
    if frame.backgrounds is not None:
        backgrounds = np.where(frame.backgrounds[y, :, 3], _packed(frame.backgrounds[y]), OWN)
    changes = np.flatnonzero(np.diff(inks) | np.diff(backgrounds)) + 1
    starts = [0, *changes.tolist()]
    runs = zip(pairwise([*starts, len(text)]), inks[starts].tolist(), backgrounds[starts].tolist(), strict=True)
    segments = [Segment(text[start:end], _style(base, ink, background)) for (start, end), ink, background in runs]
    return Strip(segments, len(text))


def _packed(colours: Array) -> Array:
    """As 0xRRGGBB."""
    packed: Array = colours[:, :3] @ (1 << 16, 1 << 8, 1)
    return packed


@lru_cache(CACHED_STYLES)
def _style(base: Style, ink: int, background: int) -> Style:
    return Style.from_color(_colour(ink) or base.color, _colour(background) or base.bgcolor)


def _colour(packed: int) -> Color | None:
    return None if packed == OWN else Color.from_rgb(*packed.to_bytes(3))
