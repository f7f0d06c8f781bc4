"""Play, pause and seek: reads a source, and hands each frame over when its time comes."""

import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum, auto
from typing import Protocol

from asciicam.playback.clock import Clock, Pace
from asciicam.playback.reading import Reading
from asciicam.sources.source import Frame, Sound, Source

SPEEDS = (0.25, 0.5, 0.75, 1, 1.25, 1.5, 2, 3, 4)

# Both in seconds.
MAX_SOUND_AHEAD = 30  # bounds the memory that a long stretch with no frames takes
JUST_BEFORE = 1e-4  # a seek to this much before a frame finds the one before it


class State(Enum):
    SEEKING = auto()  # the clock stands at the target until the first frame is there
    PLAYING = auto()
    PAUSED = auto()  # only a step shows a frame; a live source goes on unseen, so that it is still live afterwards
    ENDED = auto()
    SUSPENDED = auto()  # nothing is read, and a live source is let go; only `resume` and `close` lead out of it
    CLOSED = auto()


READING_STATES = (State.SEEKING, State.PLAYING, State.PAUSED)


class Listener(Protocol):
    """Called on the transport's thread. Items of one generation are on one unbroken timeline."""

    def on_frame(self, frame: Frame, generation: int) -> None: ...

    def on_sound(self, sound: Sound, generation: int) -> None: ...

    def on_end(self) -> None: ...


class Transport:
    """One thread calls `run`. The controls may be used from any other, and only change the state."""

    def __init__(self, source: Source, listener: Listener, clock: Clock, loop: bool = False) -> None:
        self.source = source
        self.clock = clock
        self.state = State.SEEKING
        self.paused = False  # the user's wish, which outlasts a seek
        self.loop = loop
        self.speed = 1.0
        self.lead = 0.0  # how long a frame takes to reach the screen, and so how early it is handed over
        self._listener = listener
        self._beginning = 0.0
        self._stop = math.inf
        self._changed = threading.Condition()
        self._controlled = False  # since the thread last looked
        self._resumed_state = State.SEEKING
        self._steps = 0  # frames still to step; negative for backwards
        self._start = 0.0  # of this generation
        self._reading: Reading | None = None
        self._shown_time: float | None = None
        self._pace = Pace(clock)
        self._sought = False
        clock.jump(0)

    @property
    def ended(self) -> bool:
        return self.state is State.ENDED

    @property
    def duration(self) -> float | None:
        """Until the end, if the source knows its own."""
        return min(self.source.duration, self._stop) if self.source.duration else None

    def load(self, source: Source, start: float = 0, end: float | None = None) -> None:
        """In place of a stand-in, before `run`. What the controls have asked for meanwhile holds.

        With an `end`, what is played again is the stretch from `start` to it.
        """
        self.source = source
        self.loop |= source.loops
        self.speed = 1.0 if source.live else self.speed
        if end is not None and not source.still:
            self._beginning = start
            self._stop = end
        if not self._sought:
            self._start = start
            self.clock.jump(start)

    # The controls.

    def seek(self, time: float) -> None:
        with self._control():
            if self._can_seek():
                self._steps = 0
                self._sought = True
                self._jump(max(0, min(time, self.duration or self._stop)))

    def rewind(self) -> None:
        self.seek(self._beginning)

    def step(self, frames: int) -> None:
        """Pause, and go that many frames on or back."""
        with self._control():
            self._set_paused(True)
            if frames > 0 and self.state in READING_STATES and not self.source.live:
                self._steps += frames
            elif frames < 0 and self._can_seek():
                self._steps = min(self._steps, 0) + frames  # steps past the last frame were never taken

    def toggle_pause(self) -> None:
        """At the end, play again."""
        with self._control():
            self._steps = 0
            self._set_paused(not (self.paused or self.ended))
            if self.ended:
                self.rewind()

    def toggle_loop(self) -> None:
        with self._control():
            self.loop = not self.loop
            if self.loop and self.ended:
                self.rewind()

    def change_speed(self, notches: int) -> None:
        with self._control():
            if not self.source.live:
                notch = SPEEDS.index(self.speed) + notches
                self.speed = SPEEDS[max(0, min(notch, len(SPEEDS) - 1))]
                self._enter(self.state)

    def suspend(self, timeout: float = 0) -> None:
        """Stand still. Waits up to `timeout` for a camera or a live stream to be let go."""
        with self._control():
            if self.state not in (State.SUSPENDED, State.CLOSED):
                self._resumed_state = self.state
                self._enter(State.SUSPENDED)
        with self._changed:
            self._changed.wait_for(lambda: self._reading is None or not self.source.live, timeout)

    def resume(self) -> None:
        with self._control():
            if self.state is State.SUSPENDED:
                if self.source.live:
                    self._jump(0)
                else:
                    self._enter(self._resumed_state)

    def close(self) -> None:
        with self._control():
            self._enter(State.CLOSED)

    # The thread's work.

    def run(self) -> None:
        """Until `close`, or an error of the source."""
        try:
            while self.state is not State.CLOSED:
                if seconds := self.advance():
                    self._sleep(seconds)
        finally:
            self.close()
            self._stop_reading()

    def advance(self) -> float:
        """Hand over at most one item. Returns for how long there is nothing to do unless a control is used."""
        reading = self._current_reading()
        if reading is None:
            return math.inf
        item = reading.peek()
        with self._changed:
            # The controls may have been used while the source blocked.
            if reading.generation != self.clock.generation or self.state not in READING_STATES:
                return 0
            if seconds := self._seconds_until(item, reading):
                return seconds
            reading.take()
            unseen = self.source.live and self.paused and self._shown_time is not None
            if item is None:
                self._reach_end(reading)
            elif isinstance(item, Frame):
                self._reach_frame(item)
        if item is None:
            self._listener.on_end()
        elif not unseen:
            self._hand_over(item, reading.generation)
        return 0

    def _hand_over(self, item: Frame | Sound, generation: int) -> None:
        if isinstance(item, Frame):
            self._shown_time = item.time
            self._listener.on_frame(item, generation)
        else:
            self._listener.on_sound(item, generation)

    def _current_reading(self) -> Reading | None:
        """Open or close the source as the state asks. None if nothing is to be read now."""
        with self._changed:
            self._controlled = False
            if self._steps < 0 and self.state in (State.PAUSED, State.ENDED) and self._shown_time is not None:
                self._steps += 1
                self._jump(max(0, self._shown_time - JUST_BEFORE))
            state = self.state
            generation = self.clock.generation
            start = self._start
        if state not in READING_STATES:
            # A pipe could not be opened again, and a file need not be.
            if state is not State.SUSPENDED or self.source.live:
                self._stop_reading()
            return None
        if self._reading is None or self._reading.generation != generation:
            self._stop_reading()
            self._reading = Reading(self.source, start, generation, self._stop)
        return self._reading

    def _stop_reading(self) -> None:
        if self._reading:
            self._reading.close()
            with self._changed:
                self._reading = None
                self._changed.notify_all()

    def _seconds_until(self, item: Frame | Sound | None, reading: Reading) -> float:
        """On the wall clock, until an item is due, or the end if there is none."""
        if self.state is State.SEEKING:
            return 0
        if item is None:
            return 0 if self.source.still else self._pace.seconds_to(reading.end)
        if self._steps > 0 and not self.source.live:
            return 0
        if isinstance(item, Sound):
            return self._pace.seconds_to(item.time - MAX_SOUND_AHEAD)
        return self._pace.seconds_to(item.time - self.lead * self.clock.rate) if self.clock.rate else math.inf

    def _reach_frame(self, frame: Frame) -> None:
        if self.state is State.SEEKING:
            self.clock.set_time(frame.time if self.source.live else self._start)
            self._enter(State.PAUSED if self.paused else State.PLAYING)
        elif self._steps > 0 and not self.source.live:
            self._steps -= 1
            self.clock.set_time(frame.time)
        else:
            self._pace.keep_up_with(frame.time, self.speed, self.source.seekable)

    def _reach_end(self, reading: Reading) -> None:
        self._steps = min(self._steps, 0)
        if self.loop and self._can_seek() and self.state is not State.SEEKING and not self._steps:
            self._jump(self._beginning)
        else:
            self._enter(State.ENDED)
            self.clock.set_time(reading.end)

    def _sleep(self, seconds: float) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._controlled, None if seconds == math.inf else seconds)

    # Changes of state, all made under the lock.

    @contextmanager
    def _control(self) -> Iterator[None]:
        """Take the lock, and afterwards wake the thread."""
        with self._changed:
            yield
            self._controlled = True
            self._changed.notify_all()

    def _can_seek(self) -> bool:
        return self.source.seekable and not self.source.still and self.state not in (State.SUSPENDED, State.CLOSED)

    def _jump(self, time: float) -> None:
        self._start = time
        self._pace = Pace(self.clock)
        self.clock.jump(time)
        self._enter(State.SEEKING)

    def _set_paused(self, paused: bool) -> None:
        if self.state is not State.SUSPENDED:
            self.paused = paused
        if self.state in (State.PLAYING, State.PAUSED):
            self._enter(State.PAUSED if paused else State.PLAYING)

    def _enter(self, state: State) -> None:
        """The state alone decides whether the clock runs."""
        self.state = state
        running = state is State.PLAYING or (state is State.PAUSED and self.source.live)
        self.clock.set_rate(self.speed if running else 0)
