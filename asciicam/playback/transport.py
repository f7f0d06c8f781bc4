"""Reads a source on its own thread, and hands each frame over when its time comes."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from time import monotonic
from typing import Protocol

from asciicam.playback.clock import Clock
from asciicam.sources.base import Frame, Sound, Source

SPEEDS = (0.25, 0.5, 0.75, 1, 1.25, 1.5, 2, 3, 4)
MOST_SOUND_AHEAD = 30  # seconds
LATE, LATE_FOR = 0.25, 1.0  # seconds
JUST_BEFORE = 1e-4


class Listener(Protocol):
    """Called on the transport's thread."""

    def on_jump(self) -> None:
        """What follows does not continue what came before."""

    def on_frame(self, frame: Frame) -> None: ...

    def on_sound(self, sound: Sound) -> None: ...

    def on_end(self) -> None: ...


class Transport:
    """The controls may be used from any thread, and never block."""

    def __init__(self, source: Source, listener: Listener, start: float = 0, loop: bool = False) -> None:
        self.source, self.clock = source, Clock()
        self.paused, self.ended, self.loop, self.speed = False, False, loop, 1.0
        self.lead = 0.0  # how long a frame takes to reach the screen, and so how early it is handed over
        self._listener, self._changed = listener, threading.Condition()
        self._wanted: float | None = start  # where to read from next
        self._steps, self._closed, self._released, self._rolling = 0, False, False, False
        self._showing: Frame | None = None
        self._late_since: float | None = None

    def seek(self, time: float) -> None:
        with self._changing():
            if self.source.seekable and not self.source.still:
                self._restart(max(0, min(time, self.source.duration or time)))

    def step(self, frames: int) -> None:
        with self._changing():
            self.paused = True
            if frames > 0 and not self.ended:
                self._steps += frames
            elif frames < 0 and self.source.seekable:
                self._steps = min(self._steps, 0) + frames  # steps past the last frame were never taken

    def toggle_pause(self) -> None:
        """At the end, play again."""
        with self._changing():
            self.paused, self._steps = not (self.paused or self.ended), 0
            if self.ended:
                self.seek(0)

    def toggle_loop(self) -> None:
        with self._changing():
            self.loop = not self.loop
            if self.loop and self.ended:
                self.seek(0)

    def change_speed(self, notches: int) -> None:
        with self._changing():
            if not self.source.live:
                self.speed = SPEEDS[max(0, min(SPEEDS.index(self.speed) + notches, len(SPEEDS) - 1))]

    def release(self, released: bool) -> None:
        """Stand still, and let go of a camera or a live stream; or take it up again."""
        with self._changing():
            self._released = released
            if self.source.live:
                self._restart(0)

    def close(self) -> None:
        with self._changing():
            self._closed = True

    def run(self) -> None:
        """The thread's work, until `close`."""
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._closed or (self._interrupted() and not self._released))
                if self._closed:
                    return
                if self._wanted is None and self._showing:
                    self._steps += 1
                    self._restart(max(0, self._showing.time - JUST_BEFORE))
                start, self._wanted = self._wanted or 0, None
            self._listener.on_jump()
            if self._play(start):
                self._reach_end()

    def _play(self, start: float) -> bool:
        """True if it played to the end."""
        end = 0.0
        with closing(self.source.read(start, sound=True)) as items:
            for item in items:
                if isinstance(item, Sound):
                    self._listener.on_sound(item)
                    end = max(end, item.end)
                    if not self._wait(item.time - MOST_SOUND_AHEAD if self._rolling else 0):
                        return False
                    continue
                if not self._rolling:
                    self._roll(item.time if self.source.live else start)
                elif not self._wait(item.time, step_to=item.time):
                    return False
                self._keep_up_with(item)
                if not (self.paused and self.source.live and self._showing):
                    self._showing = item
                    self._listener.on_frame(item)
                end = max(end, item.time + item.duration)
        return self.source.still or self._wait(end)

    def _keep_up_with(self, frame: Frame) -> None:
        """Late frames rush by. If that does not catch up, the clock goes back to them."""
        if self.clock.time - frame.time < LATE * self.speed:
            self._late_since = None
            return
        self._late_since = self._late_since or monotonic()
        # After a stall, a live stream skips what was missed, and a recorded one goes on where it stopped.
        stalled = self.source.seekable and self.clock.time - frame.time > LATE_FOR * self.speed
        if stalled or monotonic() - self._late_since > LATE_FOR:
            self.clock.set(frame.time)
            self._late_since = None

    def _wait(self, time: float, step_to: float | None = None) -> bool:
        """Until the clock reaches `time`, or a step leads to it. False if something else is wanted."""
        with self._changed:
            while not self._interrupted():
                if step_to is not None and self._steps > 0 and not self.source.live:
                    self._steps -= 1
                    self.clock.set(step_to)
                    return True
                remaining = time - self.clock.time - (0 if step_to is None else self.lead * self.clock.rate)
                if remaining <= 0.001 and (self.clock.rate or step_to is None):
                    return True
                self._changed.wait(min(remaining / self.clock.rate, 0.25) if self.clock.rate else None)
            return False

    def _interrupted(self) -> bool:
        return self._closed or self._wanted is not None or (self._steps < 0 and (self._rolling or self.ended))

    def _restart(self, time: float) -> None:
        self._wanted, self._rolling, self.ended = time, False, False
        self.clock.set(time, rate=0)

    def _roll(self, time: float) -> None:
        with self._changing():
            if self._wanted is None:
                self._rolling = True
                self.clock.set(time)

    def _reach_end(self) -> None:
        with self._changing():
            if self.loop and self._wanted is None:
                self.seek(0)
            if self._wanted is None:
                self.ended, self._rolling, self._steps = True, False, 0
        self._listener.on_end()

    @contextmanager
    def _changing(self) -> Iterator[None]:
        """Guard a change of state, then bring the clock in line with it and wake the thread."""
        with self._changed:
            yield
            # A live source goes on behind a paused picture, so that it is still live afterwards.
            running = self._rolling and not self._released and (self.source.live or not self.paused)
            self.clock.set(rate=self.speed if running else 0)
            self._changed.notify_all()
