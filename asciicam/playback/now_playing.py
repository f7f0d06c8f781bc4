"""One source's turn in a player: its transport and its speaker, and what has come of them."""

import math
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from time import monotonic

from asciicam.errors import Notify
from asciicam.options import FULL_VOLUME, Position
from asciicam.playback.audio.sound_device import OutputDevice, system_device
from asciicam.playback.audio.speaker import Speaker
from asciicam.playback.clock import Clock
from asciicam.playback.task import Rendered
from asciicam.playback.transport import State, Transport
from asciicam.playback.worker import RenderWorker
from asciicam.sources.source import Frame, Items, Sound, Source
from asciicam.threads import spawn

type SoundSink = Callable[[Sound, int], None]  # called on the transport's thread, with the generation

HELD_SECONDS = 0.5  # a frame that has been on show for longer is a picture that stands still


@dataclass(frozen=True)
class PlayOptions:
    # For each input.
    start: Position = 0
    end: Position | None = None
    auto_style: bool = False  # until a style is chosen
    loop: bool = False
    audio: int | None = None  # these two count from 1, and an input that lacks the track still plays
    subs: int | None = None
    slide_seconds: float = math.inf  # after which a still picture gives way to the next input
    # For all together.
    auto_model: bool = False  # until a model is chosen
    max_fps: float | None = None
    frames: int | None = None
    muted: bool = False
    volume: int = FULL_VOLUME
    device: OutputDevice = system_device


class _NothingYet(Source):
    name = ""

    def read(self, start: float = 0.0, sound: bool = False) -> Items:
        yield from ()


class NowPlaying:
    """Its transport and its speaker take the controls even before there is a source."""

    def __init__(self, options: PlayOptions, worker: RenderWorker, notify: Notify) -> None:
        self.clock = Clock()
        self.transport = Transport(_NothingYet(), self, self.clock, loop=options.loop)
        self.speaker = Speaker(self.clock, options.device, notify, options.muted, options.volume)
        self.thread: threading.Thread | None = None  # once it has a source
        self.latest: Rendered | None = None
        self.progress: float | None = None  # the share done of a slow frame
        self.failure: Exception | None = None
        self._worker = worker
        self._options = options
        self._newest: Frame | None = None  # that the worker was given
        self._sound_end = 0.0

    @property
    def source(self) -> Source:
        return self.transport.source

    def start(self, source: Source, sound_sinks: Sequence[SoundSink], wake: Callable[[], object]) -> None:
        """Takes the source over. `wake` is called at its end, and if it fails."""
        start, end = self._options.start, self._options.end
        self.transport.load(source, source.time_at(start), None if end is None else source.time_at(end))
        self._sound_sinks = [self.speaker.add, *sound_sinks]
        self._wake = wake
        self._started = monotonic()
        self.thread = spawn(self._run, "transport")

    def close(self) -> None:
        self.transport.close()  # first, or it would take the closed source for a failure
        self.source.close()

    @property
    def played_out(self) -> bool:
        """Whether its last frame has been drawn, and has had its time."""
        if not self.transport.ended or self.transport.paused or not self._is_drawn(self.latest):
            return False
        return not self.source.still or monotonic() > self._started + self._options.slide_seconds

    @property
    def caption(self) -> str:
        latest = self.latest
        time = self.clock.time
        if latest and latest.generation == self.clock.generation:
            # A frame is drawn a little early, and a live source's clock runs on behind a pause.
            time = latest.frame.time if self.source.live else max(time, latest.frame.time)
        return self.source.subtitles.at(time)

    @property
    def held(self) -> Rendered | None:
        latest = self.latest
        time = min(self.clock.time, self._sound_end) if self.source.has_sound else self.clock.time
        if not (latest and self._is_drawn(latest)) or self.source.live or time < latest.frame.time + HELD_SECONDS:
            return None
        return replace(latest, frame=replace(latest.frame, time=time, duration=0))

    def on_frame(self, frame: Frame, generation: int) -> None:
        with self._worker.lock:
            if self.transport.state is not State.CLOSED:  # by then the worker may have the next source's
                self._newest = frame
                self._worker.submit(self.source, frame, generation)

    def on_sound(self, sound: Sound, generation: int) -> None:
        self._sound_end = sound.end
        for sink in self._sound_sinks:
            sink(sound, generation)

    def on_end(self) -> None:
        self._wake()

    def fail(self, error: Exception) -> None:
        self.failure = self.failure or error
        self._wake()

    def _is_drawn(self, latest: Rendered | None) -> bool:
        return latest is not None and latest.frame is self._newest and latest.generation == self.clock.generation

    def _run(self) -> None:
        try:
            with self.speaker:  # closed by the thread that opens it, so never in the middle of opening
                self.transport.run()
        except Exception as error:
            self.fail(error)
