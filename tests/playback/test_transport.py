"""The transport on a fake clock. It is stepped by hand, so every interleaving can be repeated."""

import math
import random
import threading

import pytest

from asciicam.playback.clock import TOLERANCE, Clock
from asciicam.playback.transport import State, Transport
from asciicam.threads import in_background
from tests.support.scripted import PATIENCE, RATE, OnePicture, Scripted, until


class Rig:
    """Listens to a transport, and checks everything that it hands over against its own account of time."""

    def __init__(self, source, loop=False, **options):
        self.now = 0.0
        self.source = source
        self.transport = Transport(source, self, Clock(lambda: self.now), loop)
        self.transport.load(source, **options)
        self.shown = []  # the time of each frame
        self.steps_allowed = 0
        self.position = 0.0  # the furthest that playback can honestly have come
        self.read_generation = None  # in which the source's present read began
        self.frames_before = 0  # that read
        source.on_open = self.on_open

    def on_open(self, start):
        self.position = 0 if self.source.live else start
        self.read_generation = self.transport.clock.generation
        self.frames_before = self.source.frames_read

    def on_frame(self, frame, generation):
        self.check_wanted(generation)
        transport = self.transport
        if self.source.frames_read == self.frames_before + 1:
            pass  # the first frame after a seek shows at once
        elif transport.paused:
            self.steps_allowed -= 1
            assert self.steps_allowed >= 0 and not self.source.live, "a frame came while paused"
            self.position = max(self.position, frame.time)
        else:
            assert frame.time <= self.position + transport.lead * transport.speed + 2 * TOLERANCE, "a frame came early"
        self.shown.append(frame.time)

    def on_sound(self, sound, generation):
        self.check_wanted(generation)

    def on_end(self):
        assert self.transport.state in (State.ENDED, State.SEEKING)

    def check_wanted(self, generation):
        assert generation == self.transport.clock.generation == self.read_generation, "an item was stale"
        assert self.transport.state not in (State.SUSPENDED, State.CLOSED)

    def pass_time(self, seconds):
        transport = self.transport
        waiting = transport.state in (State.SEEKING, State.SUSPENDED)
        if not waiting and (self.source.live or not transport.paused):
            self.position += seconds * transport.speed
        self.now += seconds

    def play(self, seconds):
        """As the thread would."""
        end = self.now + seconds
        while self.now < end:
            self.pass_time(min(self.transport.advance(), end - self.now + 1e-9))


def use_a_control(rig, rng):
    transport = rig.transport

    def step():
        frames = rng.choice([-3, -1, 1, 1, 3])
        rig.steps_allowed += max(frames, 0)
        transport.step(frames)

    controls = [
        lambda: transport.seek(rng.uniform(-1, rig.source.seconds + 1)),
        lambda: transport.seek(transport.clock.time + rng.choice([-1, 1])),
        lambda: transport.change_speed(rng.choice([-1, 1])),
        step,
        transport.toggle_pause,
        transport.toggle_pause,
        transport.toggle_loop,
        transport.suspend,
        transport.resume,
        transport.resume,
        transport.resume,
    ]
    rng.choice(controls)()


@pytest.mark.parametrize("kind", ["file", "pipe", "live"])
def test_under_random_controls_no_frame_is_early_or_stale_and_it_always_closes(kind):
    frames = 0
    for seed in range(100):
        frames += len(random_run(kind, random.Random(seed)).shown)
    assert frames > 1000


def random_run(kind, rng):
    source = Scripted(rng.choice([0.04, 1, 8]), kind, has_sound=rng.random() < 0.5)
    rig = Rig(source, start=rng.choice([0, 0.5, 99]), loop=rng.random() < 0.3)
    transport = rig.transport
    transport.lead = rng.choice([0, 0.02])
    closing_at = rng.randrange(400)

    def meanwhile():
        """Other threads go on while the source blocks."""
        if rng.random() < 0.1:
            rig.pass_time(rng.choice([0.01, 0.3, 2]))
        if rng.random() < 0.1:
            use_a_control(rig, rng)
        if turn == closing_at:
            transport.close()

    source.while_reading = meanwhile
    for turn in range(closing_at + 1):  # noqa: B007 - `meanwhile` reads it
        state = transport.state
        idle = transport.advance()
        assert source.open_reads <= 1
        if source.live and state is State.SUSPENDED:
            assert source.open_reads == 0
        if idle == math.inf:
            assert transport.state not in (State.SEEKING, State.PLAYING), "it would sleep for ever"
        if idle == math.inf or rng.random() < 0.05:
            use_a_control(rig, rng)
        else:
            rig.pass_time(idle * rng.choice([0.5, 1, 1, 1.5]))

    transport.close()
    use_a_control(rig, rng)
    assert transport.state is State.CLOSED
    read = source.frames_read
    transport.run()
    assert (source.open_reads, source.frames_read) == (0, read)
    return rig


def test_frames_come_on_time_at_any_speed():
    rig = Rig(Scripted())
    rig.play(2.02)
    assert rig.shown == [index / RATE for index in range(51)]
    rig.transport.change_speed(3)
    rig.play(1)
    assert rig.shown[-1] == pytest.approx(4)


def test_with_an_end_it_stops_there_and_loops_from_the_start():
    rig = Rig(Scripted(has_sound=True), start=2, end=2.5)
    heard = []
    rig.on_sound = lambda sound, _: heard.append(sound.end)
    rig.play(0.49)
    assert not rig.transport.ended
    rig.play(1)
    stretch = [index / RATE for index in range(50, 63)]
    assert rig.transport.ended and rig.shown == stretch and heard[-1] == pytest.approx(2.5, abs=1e-4)
    rig.transport.toggle_loop()
    rig.play(0.99)
    assert rig.shown == stretch * 3
    rig.transport.seek(99)
    assert rig.transport.clock.time == rig.transport.duration == 2.5


def test_a_seek_during_a_seek_does_not_race_to_the_end():
    rig = Rig(Scripted())
    rig.play(1)
    rig.transport.seek(5)

    def second_seek():
        rig.source.while_reading = lambda: None
        rig.transport.seek(10)

    rig.source.while_reading = second_seek
    rig.transport.advance()
    rig.play(1.02)
    assert [time for time in rig.shown if time > 2] == [index / RATE for index in range(250, 276)]
    assert rig.source.frames_read < 60


@pytest.mark.parametrize("stored_last", [False, True])
def test_long_sound_under_one_picture_is_read_as_it_plays(stored_last):
    rig = Rig(OnePicture(3600, stored_last))
    rig.on_frame = rig.on_sound = lambda *_: None
    rig.play(10)
    assert 40 <= rig.source.heard < 45


def test_a_suspended_pipe_goes_on_where_it_stopped():
    rig = Rig(Scripted(kind="pipe"))
    rig.play(1.02)
    rig.transport.suspend()
    rig.play(60)
    rig.transport.resume()
    rig.play(1)
    assert (len(rig.shown), rig.source.starts) == (51, [0])


@pytest.fixture
def opening():
    """A real thread, blocked in a live source that has not yet given a frame until the event is set."""
    source = Scripted(kind="live")
    opened = threading.Event()
    source.while_reading = opened.wait
    rig = Rig(source)
    rig.check_wanted = lambda _: None
    thread = threading.Thread(target=rig.transport.run, daemon=True)
    thread.start()
    until(lambda: source.open_reads)
    yield rig, opened, thread
    rig.transport.close()


def test_suspending_waits_until_a_live_source_is_let_go(opening):
    rig, opened, _ = opening
    in_background(lambda: until(lambda: rig.transport.state is State.SUSPENDED) or opened.set(), "test")
    rig.transport.suspend(PATIENCE)
    assert rig.source.open_reads == 0
    rig.transport.resume()
    until(lambda: rig.source.open_reads and rig.shown)


def test_closing_ends_the_thread_while_the_clock_stands_still(opening):
    rig, opened, thread = opening
    rig.transport.suspend()
    rig.transport.close()
    opened.set()
    thread.join(PATIENCE)
    assert (thread.is_alive(), rig.source.open_reads, rig.shown) == (False, 0, [])
