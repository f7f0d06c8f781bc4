"""Wires a source to its sinks, with no user interface.

    source -> transport -> worker -> sinks
                        -> sound sinks

The transport and the worker each have a thread.
"""

import threading
from collections.abc import Callable
from dataclasses import replace
from typing import Self

from asciicam.convert.notices import RendererNotices
from asciicam.playback.audio.sound_device import OutputDevice, system_device
from asciicam.playback.audio.speaker import Speaker
from asciicam.playback.clock import Clock
from asciicam.playback.oldsinks import LeadEstimate, Sink, SoundSink, WidthRequest
from asciicam.playback.transport import Transport
from asciicam.playback.worker import Rendered, RenderWorker
from asciicam.render.renderer import Renderer
from asciicam.sources.source import Frame, Notify, Sound, Source

JOIN_SECONDS = 0.1  # for each thread; one that is stuck in a camera or a stream ends when it wakes
HELD_SECONDS = 0.5  # a frame that has been on show for longer is a picture that stands still


class Player:
    """Set the callbacks and add sinks before `start`. They are all called from its threads."""

    def __init__(
        self,
        source: Source,
        renderer: Renderer,
        notify: Notify,
        *,
        start: float = 0,
        end: float | None = None,
        max_fps: float | None = None,
        loop: bool = False,
        muted: bool = False,
        device: OutputDevice = system_device,
    ) -> None:
        clock = Clock()
        notices = RendererNotices(notify)
        self.source = source
        self.transport = Transport(source, self, clock, start, loop, end)
        self.worker = RenderWorker(renderer, self._on_rendered, self._on_progress, max_fps)
        self.speaker = Speaker(clock, device, notify, muted)
        self.width_request = WidthRequest(source)
        self.sinks: list[Sink] = [
            LeadEstimate(self.transport),
            self.width_request,
            lambda rendered: notices.check(rendered.renderer),
        ]
        self.sound_sinks: list[SoundSink] = [self.speaker.add]
        self.latest: Rendered | None = None
        self.progress: float | None = None  # the share done of a slow frame
        self.on_change: Callable[[], None] = lambda: None  # of `latest` or `progress`, or the end is reached
        self.on_finish: Callable[[], None] = lambda: None  # the end is reached, and it does not loop
        self.on_failure: Callable[[Exception], None] = lambda _: None
        self._threads: list[threading.Thread] = []
        self._newest: Frame | None = None  # that the worker was given
        self._sound_end = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def held(self) -> Rendered | None:
        """`latest`, moved to the present time, if its picture stands still while that goes on."""
        latest = self.latest
        time = self.transport.clock.time
        if self.source.has_sound:
            time = min(time, self._sound_end)
        if latest is None or latest.frame is not self._newest or latest.generation != self.transport.clock.generation:
            return None
        if self.source.live or time < latest.frame.time + HELD_SECONDS:
            return None
        return latest._replace(frame=replace(latest.frame, time=time, duration=0))

    @property
    def caption(self) -> str:
        """The subtitle that belongs on the screen now."""
        latest = self.latest
        clock = self.transport.clock
        time = clock.time
        if latest and latest.generation == clock.generation:
            # A frame is drawn a little early, and a live source's clock runs on behind a pause.
            time = latest.frame.time if self.source.live else max(time, latest.frame.time)
        return self.source.subtitles.at(time)

    def captioned(self, rendered: Rendered) -> Rendered:
        caption = self.caption
        return rendered._replace(text=replace(rendered.text, caption=caption)) if caption else rendered

    def start(self) -> None:
        for name, work in (("transport", self._play), ("worker", self.worker.run)):
            thread = threading.Thread(target=self._guard, args=[work], name=f"asciicam-{name}", daemon=True)
            thread.start()
            self._threads.append(thread)

    def close(self, timeout: float = JOIN_SECONDS) -> None:
        self.transport.close()
        self.worker.close()
        for thread in self._threads:
            thread.join(timeout)

    def on_frame(self, frame: Frame, generation: int) -> None:
        self._newest = frame
        self.worker.submit(frame, generation)

    def on_sound(self, sound: Sound, generation: int) -> None:
        self._sound_end = sound.end
        for sink in self.sound_sinks:
            sink(sound, generation)

    def on_end(self) -> None:
        self.on_change()
        if self.transport.ended:
            self.on_finish()

    def _on_rendered(self, rendered: Rendered) -> None:
        self.latest = rendered
        self.progress = None
        self.on_change()
        for sink in self.sinks:
            sink(rendered)

    def _on_progress(self, share: float) -> None:
        self.progress = share
        self.on_change()

    def _play(self) -> None:
        with self.speaker:  # closed by the thread that opens it, so never in the middle of opening
            self.transport.run()

    def _guard(self, work: Callable[[], None]) -> None:
        try:
            work()
        except Exception as error:
            self.on_failure(error)
