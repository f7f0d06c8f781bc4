"""Everything that the viewer does, without a user interface."""

import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from statistics import median_low
from typing import Any

from asciicam.arrays import Size
from asciicam.convert.notices import RendererNotices
from asciicam.outputs.files import fresh_name, saving
from asciicam.playback.recorder import Recorder
from asciicam.playback.speaker import OutputDevice, Speaker, system_device
from asciicam.playback.transport import Transport
from asciicam.playback.worker import Rendered, RenderWorker, fitted_cols
from asciicam.render.renderer import Renderer
from asciicam.sources.base import Frame, Notify, Sound, Source

MOST_UNRECORDED_SOUNDS = 3000  # about a minute


class Player:
    """Its methods return at once. Its callbacks come from its threads."""

    def __init__(
        self,
        source: Source,
        renderer: Renderer,
        notify: Notify,
        on_saved: Notify,
        *,
        start: float = 0,
        frames: int | None = None,
        loop: bool = False,
        muted: bool = False,
        device: OutputDevice = system_device,
    ) -> None:
        self.source, self.renderer, self.muted = source, renderer, muted
        self.transport = Transport(source, self, start, loop)
        self.latest: Rendered | None = None
        self.progress: float | None = None  # of a slow frame
        self.on_change: Callable[[], None] = lambda: None
        self.on_stop: Callable[[Exception | None], None] = lambda _: None
        self._notify, self._on_saved, self._frames_left, self._area = notify, on_saved, frames, (0, 0)
        self._notices = RendererNotices(notify)
        self._worker = RenderWorker(self._on_rendered, self._on_progress)
        self._device: OutputDevice | None = device
        self._speaker: Speaker | None = None
        self._sounds: deque[Sound] = deque(maxlen=MOST_UNRECORDED_SOUNDS)  # not yet reached by the picture
        self._render_seconds: deque[float] = deque(maxlen=3)
        self._recorders: list[Recorder] = []
        self._threads = [
            threading.Thread(target=self._guard, args=[work], daemon=True)
            for work in (self.transport.run, self._worker.run)
        ]

    def start(self) -> None:
        for thread in self._threads:
            thread.start()

    def close(self) -> None:
        """Complete any recording. A thread that is stuck in a camera or a stream is left behind."""
        self.transport.close()
        self._worker.close()
        for recorder in self._recorders:
            recorder.stop()
            recorder.join()
        for thread in filter(threading.Thread.is_alive, self._threads):
            thread.join(0.1)

    def resize(self, area: Size) -> None:
        if area != self._area:
            self._area = area
            self.adjust()

    def adjust(self, **settings: Any) -> None:
        """Change the renderer's settings, and redraw even if paused."""
        self.renderer = replace(self.renderer, **settings)
        if min(self._area):
            self._worker.configure(self.renderer, self._area)

    @property
    def fitted_cols(self) -> int:
        """The column count that the present settings lead to."""
        if not self.latest:
            return min(self.renderer.cols, self._area[0])
        return fitted_cols(self.renderer, self.latest.frame.image.size, self._area)

    def toggle_mute(self) -> None:
        self.muted = not self.muted
        if self._speaker:
            self._speaker.muted = self.muted

    @property
    def recording(self) -> bool:
        return any(recorder.active for recorder in self._recorders)

    def toggle_recording(self) -> None:
        if self.recording:
            self._recorders[-1].stop()
        elif self.latest:
            recorder = Recorder(fresh_name(".mp4", [r.path for r in self._recorders]), self.source, self._on_saved)
            recorder.add(self.latest, [])
            self._recorders.append(recorder)

    def save_frame(self) -> None:
        """As a picture, and as text. Raises AsciicamError if it cannot."""
        if not (latest := self.latest):
            return
        picture = fresh_name(".png")
        # Shading in colour keeps its tones in the colours, so plain text would lose them.
        toned = latest.renderer.network.metadata.style == "shaded-colour"
        text = picture.with_suffix(".ans" if toned else ".txt")
        for path, frame in (
            (picture, latest.text),
            (text, latest.text if toned else replace(latest.text, colours=None)),
        ):
            with saving(path, self.source.name) as writer:
                writer.add_frame(frame, 0)
        self._on_saved(f"saved {picture} and {text}")

    def on_jump(self) -> None:
        self._worker.jump()
        self._sounds.clear()
        if self._speaker:
            self._speaker.clear()

    def on_frame(self, frame: Frame) -> None:
        self._worker.submit(frame)

    def on_sound(self, sound: Sound) -> None:
        self._sounds.append(sound)
        if self._device and not self.muted:
            device, self._device = self._device, None
            try:
                self._speaker = Speaker(self.transport.clock, device)
            except OSError:
                self._notify("no sound device, so playing silently")
        if self._speaker and not (self.transport.paused and self.source.live):
            self._speaker.add(sound)

    def on_end(self) -> None:
        self.on_change()

    def _on_progress(self, share: float) -> None:
        self.progress = share
        self.on_change()

    def _on_rendered(self, rendered: Rendered) -> None:
        self.latest, self.progress = rendered, None
        self._render_seconds.append(rendered.seconds)
        self.transport.lead = median_low(self._render_seconds)
        self._notices.check(rendered.renderer)
        reached = []
        with suppress(IndexError):  # a seek may empty it at any moment
            while self._sounds[0].time < rendered.frame.time + rendered.frame.duration:
                reached.append(self._sounds.popleft())
        for recorder in self._recorders[-1:]:
            recorder.add(rendered, reached)
        self.on_change()
        if self._frames_left is not None:
            self._frames_left -= 1
            if not self._frames_left:
                self.on_stop(None)

    def _guard(self, work: Callable[[], None]) -> None:
        try:
            work()
        except Exception as error:
            self.on_stop(error)
