"""Plays a list of inputs in time, with no user interface. The viewer, the widget and a call each use one.

    playlist -> source -> transport -> worker -> sinks
                                    -> speaker, sound sinks

The worker has a thread, and so has each source's transport.
"""

import math
import threading
from collections import deque
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import cache
from statistics import median_low
from typing import Any, NamedTuple

from asciicam.arrays import Size
from asciicam.closable import Closable
from asciicam.errors import AsciicamError, Notify
from asciicam.options import USUAL_PERIOD, StrPath
from asciicam.playback.lookout import Lookout
from asciicam.playback.now_playing import NowPlaying, PlayOptions, SoundSink
from asciicam.playback.playlist import Playlist
from asciicam.playback.task import Draw, Rendered, draw_as_asked
from asciicam.playback.track_choices import TrackChoices
from asciicam.playback.transport import Transport
from asciicam.playback.understudy import Understudy
from asciicam.playback.worker import RenderWorker
from asciicam.render import styles
from asciicam.render.renderer import Renderer
from asciicam.render.viewport import Framing, Viewport
from asciicam.sources.inputs import CameraInput
from asciicam.sources.source import Frame, Source
from asciicam.threads import spawn

JOIN_SECONDS = 0.1  # for each thread; one that is stuck in a camera or a stream ends when it wakes
TIMED_FRAMES = 3  # the fewest whose median ignores one slow frame
LONGEST_PERIOD = 0.2  # an animation may hold one frame far longer than the next


class Status(NamedTuple):
    name: str
    position: int  # in the list, from 0
    inputs: int
    failed: bool
    progress: float | None  # the share done of a slow frame
    still: bool
    seekable: bool
    camera: bool
    time: float
    duration: float | None
    paused: bool
    ended: bool
    speed: float
    loop: bool
    loop_list: bool
    has_sound: bool
    muted: bool
    volume: int
    subtitled: bool


class Player(Closable):
    """Its owner calls it from one thread, and calls `update` whenever it is woken. Add sinks before `start`."""

    def __init__(
        self, playlist: Playlist, renderer: Renderer, notify: Notify, options: PlayOptions, draw: Draw = draw_as_asked
    ) -> None:
        self.sinks: list[Callable[[Rendered], object]] = []  # called on the worker's thread, which waits for them
        self.sound_sinks: list[SoundSink] = []
        self.on_input_end: list[Callable[[], None]] = []  # when one has failed, or gives way to another
        self._playlist = playlist
        self._options = options
        self._notify_once = cache(notify)
        self._tracks = TrackChoices(notify, options.audio, options.subs)
        self.lookout = Lookout(notify)
        self.understudy = Understudy(options.auto_model, notify, lambda: self._worker.redraw())
        self._worker: RenderWorker = RenderWorker(renderer, self, self.lookout, self.understudy, draw, options.max_fps)
        self.lookout.on_ready = self._worker.redraw
        self._auto_style = options.auto_style
        self._frames_left = options.frames or math.inf
        self._drawing_seconds: deque[float] = deque(maxlen=TIMED_FRAMES)
        self._wake: Callable[[], object] = lambda: None
        self._thread: threading.Thread | None = None
        self._now = NowPlaying(options, self._worker, self._notify_once)

    # Its life.

    def start(self, wake: Callable[[], object]) -> None:
        """`wake` is called, on any thread, when there is something to update or to show."""
        self._wake = wake
        self._playlist.on_opened = wake
        self._thread = spawn(self._worker.run, "worker")
        self._playlist.open()
        wake()

    def update(self) -> None:
        """Move on through the list as far as is due. Raises a usage error, or a bug of ours."""
        now = self._now
        if now.failure and not self._playlist.has_failed:
            if not isinstance(now.failure, AsciicamError):
                raise now.failure
            self._unload()
            self._playlist.pass_over(now.source.name, now.failure, begun=now.latest is not None)
        elif now.played_out and not self._playlist.opening:
            self._playlist.turn(1)
        if source := self._playlist.take():
            self._load(source)
        self._worker.redraw_if_covered()

    @property
    def over(self) -> bool:
        """Whether nothing can be shown any more: every input has failed, or enough frames have been drawn."""
        return self._playlist.all_failed or not self._frames_left

    @property
    def idle(self) -> bool:
        """After `update`, whether the list has come to its end."""
        return not self._playlist.opening and (self._playlist.has_failed or self._now.played_out)

    def fail(self, error: Exception) -> None:
        """Give the present input up, from any thread."""
        self._now.fail(error)

    def stop(self) -> None:
        """Any thread may call it, and it does not wait."""
        self._transport.close()
        self._worker.close()

    def close(self, timeout: float = JOIN_SECONDS) -> None:
        self.stop()
        self._playlist.close()
        self._now.close()
        self.lookout.close()
        for thread in filter(None, (self._thread, self._now.thread)):
            thread.join(timeout)

    # What it shows.

    @property
    def latest(self) -> Rendered | None:
        """Of the present input."""
        return self._now.latest

    @property
    def status(self) -> Status:
        source, transport, playlist = self._now.source, self._transport, self._playlist
        return Status(
            name=source.name or playlist.inputs[playlist.position].title,
            position=playlist.position,
            inputs=len(playlist.inputs),
            failed=playlist.has_failed,
            progress=self._now.progress,
            still=source.still,
            seekable=source.seekable,
            camera=isinstance(playlist.inputs[playlist.position], CameraInput),
            time=transport.clock.time,
            duration=transport.duration,
            paused=transport.paused,
            ended=transport.ended,
            speed=transport.speed,
            loop=transport.loop,
            loop_list=playlist.loop,
            has_sound=source.has_sound,
            muted=self._now.speaker.muted,
            volume=self._now.speaker.volume,
            subtitled=source.subtitles.chosen is not None,
        )

    @property
    def caption(self) -> str:
        """The subtitle that belongs on the screen now."""
        return self._now.caption

    @property
    def held(self) -> Rendered | None:
        """`latest`, moved to the present time, if its picture stands still while that goes on."""
        return self._now.held

    # How it draws. Each change is drawn at once, even while paused.

    @property
    def renderer(self) -> Renderer:
        """The settings that are wanted."""
        return self._worker.renderer

    @property
    def model(self) -> StrPath:
        """The one that was asked for, or that `auto` has come to."""
        return (self.latest.renderer if self.latest and self.understudy.auto else self.renderer).model

    @property
    def area(self) -> Size:
        """The cells that it may use, of which it takes as much of the renderer's box as fits."""
        return self._worker.area

    @area.setter
    def area(self, area: Size) -> None:
        self._worker.resize(area)

    @property
    def viewport(self) -> Viewport:
        return self._worker.viewport

    @viewport.setter
    def viewport(self, viewport: Viewport) -> None:
        self._worker.move(viewport)

    def adjust(self, **settings: Any) -> None:
        self._auto_style &= "style" not in settings
        self.understudy.auto &= "model" not in settings
        if self._auto_style:
            artwork = self._now.source.is_artwork(self.renderer.cols)
            settings["style"] = styles.automatic(replace(self.renderer, **settings), artwork)
        self._worker.adjust(**settings)

    def together(self) -> AbstractContextManager[object]:
        """No frame is begun between the changes that are made in its block."""
        return self._worker.lock

    def framing(self, **changes: Any) -> Framing:
        """Of the latest frame, as the present settings have it, and the viewport with those changes."""
        assert self.latest
        return self.viewport.changed(**changes).framing(self._worker.boxed, self.latest.frame.image.size)

    # The controls. They also work while the first input opens.

    def toggle_pause(self) -> None:
        self._transport.toggle_pause()
        self._worker.redraw_if_covered()

    def seek(self, time: float) -> None:
        self._transport.seek(time)

    def skip(self, seconds: float) -> None:
        self._transport.seek(self._transport.clock.time + seconds)

    def rewind(self) -> None:
        self._transport.rewind()

    def step(self, frames: int) -> None:
        self._transport.step(frames)

    def change_speed(self, notches: int) -> None:
        self._transport.change_speed(notches)

    def toggle_loop(self) -> None:
        self._transport.toggle_loop()

    def suspend(self, timeout: float) -> None:
        self._transport.suspend(timeout)

    def resume(self) -> None:
        self._transport.resume()

    def turn(self, direction: int) -> bool:
        """To the next input (1) or the previous (-1), once it has opened. False if there is none."""
        return self._playlist.turn(direction)

    def toggle_mute(self) -> None:
        self._now.speaker.toggle_mute()

    def change_volume(self, percent: int) -> None:
        self._now.speaker.change_volume(percent)

    def next_subtitles(self) -> None:
        self._tracks.next_subtitles(self._now.source)

    def shift_subtitles(self, seconds: float) -> None:
        self._tracks.shift_subtitles(self._now.source, seconds)

    def next_sound(self) -> None:
        if self._tracks.next_sound(self._now.source):
            self.skip(0)  # which begins a new read

    # What the worker asks and tells it, on that thread.

    def stands_still(self) -> bool:
        return self._now.source.still or self._transport.paused or self._transport.ended

    def frame_period(self, frame: Frame) -> float:
        """The time that there is to draw it."""
        return min(frame.duration or USUAL_PERIOD, LONGEST_PERIOD) / self._transport.speed

    def on_progress(self, share: float) -> None:
        self._now.progress = share
        self._wake()

    def on_rendered(self, rendered: Rendered) -> None:
        now = self._now
        if rendered.source is not now.source:
            return
        if not (now.latest and rendered.continues(now.latest)):
            rendered.ask_for_pixels()
        now.latest = rendered
        now.progress = None
        self._wake()
        if not rendered.redraw:  # which a slow network may have taken its time over
            self._drawing_seconds.append(rendered.seconds)
            now.transport.lead = median_low(self._drawing_seconds)
        for notice in rendered.renderer.notices:
            self._notify_once(notice)
        for sink in self.sinks:
            sink(rendered)
        self._frames_left -= not rendered.redraw
        if not self._frames_left:
            self.stop()
            self._wake()

    def on_failure(self, source: Source, error: Exception) -> None:
        if source is self._now.source:
            self._now.fail(error)

    # One input after another.

    @property
    def _transport(self) -> Transport:
        return self._now.transport

    def _load(self, source: Source) -> None:
        before = self._now
        if before.thread:
            self._unload()
            self._worker.clear()
            options = replace(self._options, muted=before.speaker.muted, volume=before.speaker.volume)
            self._now = NowPlaying(options, self._worker, self._notify_once)
            self._transport.speed = before.transport.speed
            self.viewport = self.viewport.changed(zoom=self.renderer.zoom, centre=self.renderer.centre, follows=True)
        self._tracks.apply(source)
        with self.together():
            self._now.start(source, self.sound_sinks, self._wake)
            if self._auto_style:
                self.adjust()

    def _unload(self) -> None:
        self._now.close()
        for action in self.on_input_end:
            action()
