"""The player without a user interface."""

import subprocess
import sys
import threading
import time
from contextlib import ExitStack, contextmanager, nullcontext

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from asciicam import Renderer
from asciicam.playback.audio.speaker import Speaker
from asciicam.playback.clock import Clock
from asciicam.playback.oldsinks import FrameLimit
from asciicam.playback.player import Player
from asciicam.playback.sinks.capture import Snapshots
from asciicam.playback.sinks.recorder import Recorder
from asciicam.playback.worker import RenderWorker
from asciicam.render.viewport import framing
from asciicam.sources.opening import open_source
from asciicam.sources.source import SAMPLE_RATE, SOUND_LEAD, Sound, Source
from tests.support import servers
from tests.support.media import flash_and_beep, number_of, numbered, write_clip
from tests.support.scripted import PATIENCE, OnePicture, Scripted, until

LONG_TONE = Sound(np.full((SAMPLE_RATE * 20, 2), 1000, np.int16), 0)


def no_device(_):
    raise OSError


@pytest.fixture(scope="module")
def counting(tmp_path_factory):
    return write_clip(tmp_path_factory.mktemp("media") / "count.mp4", [numbered(n) for n in range(50)])


@pytest.fixture
def play():
    failures = []

    def start(source, paused=False, device=no_device, sinks=(), sound_sinks=(), **options):
        said = []
        if not isinstance(source, Source):
            source = stack.enter_context(open_source(str(source), said.append))
        player = stack.enter_context(Player(source, Renderer(20), said.append, device=device, **options))
        player.said = said
        player.on_failure = failures.append
        player.sinks += sinks
        player.sound_sinks += sound_sinks
        if paused:
            player.transport.toggle_pause()
        player.worker.resize((40, 20))
        player.start()
        until(lambda: player.latest)
        return player

    with ExitStack() as stack:
        yield start
    assert not failures


def shows(player, number):
    until(lambda: number_of(player.latest.frame) == number)


def test_seeking_and_stepping_while_paused(play, counting):
    player = play(counting, paused=True, start=1.0)
    transport = player.transport
    shows(player, 25)
    for steps, number in [([1], 26), ([1, 1, 1], 29), ([-1], 28), ([-1] * 9, 19)]:
        for step in steps:
            transport.step(step)
        shows(player, number)
    for target, number in [(99, 49), (-5, 0), (0.5, 12)]:
        transport.seek(target)
        shows(player, number)


def test_the_last_frame_stays_and_can_be_stepped_back_from(play, counting):
    player = play(counting, start=1.8)
    until(lambda: player.transport.ended)
    shows(player, 49)
    player.transport.step(-1)
    shows(player, 48)


def test_looping_goes_round(play, counting):
    player = play(counting, start=1.8, loop=True)
    until(lambda: 0 < number_of(player.latest.frame) < 40)
    assert not player.transport.ended


def test_no_frame_comes_before_its_time_and_a_slow_renderer_drops_the_rest(play, counting, monkeypatch):
    render, shown = Renderer.render, []
    monkeypatch.setattr(Renderer, "render", lambda *arguments: time.sleep(0.15) or render(*arguments))
    began, player = time.monotonic(), play(counting)
    player.on_change = lambda: shown.append(player.latest.frame.time)
    until(lambda: player.transport.ended)
    assert time.monotonic() - began >= 1.99 and len(set(shown)) < 25


def test_a_live_stream_goes_on_behind_a_pause(play):
    with servers.rtsp(numbered) as server:
        player = play(f"{server.url}/live")
        player.transport.toggle_pause()
        held = server.sent
        until(lambda: server.sent > held + 50)
        assert player.latest.frame.time < held / 25 + 0.5
        resumed, player.on_change = [], lambda: resumed.append(player.latest.frame.time)
        player.transport.toggle_pause()
        until(lambda: resumed)
        assert resumed[0] > held / 25 + 0.8


def test_a_live_stream_catches_up_after_a_stall(play):
    with servers.rtsp(lambda n: time.sleep(2 * (n == 40)) or numbered(n)) as server:
        player = play(f"{server.url}/live")
        lag = server.sent / 25 - player.latest.frame.time
        until(lambda: server.sent > 130)
        assert server.sent / 25 - player.latest.frame.time < lag + 1


def test_no_sound_device_is_said_once(play, beeps):
    player = play(beeps)
    player.transport.seek(3.9)
    until(lambda: player.transport.ended)
    assert player.said == ["no sound device, so playing silently"]


def test_sound_is_read_ahead_of_the_frames(beeps):
    heard = 0
    for item in open_source(str(beeps), print).read(sound=True):
        if isinstance(item, Sound):
            heard = item.end
        else:
            assert heard >= min(item.time + SOUND_LEAD, 4) - 0.01


@pytest.mark.parametrize(
    ("seconds", "speed", "seek_to"), [(600, 1, None), (20, 1, 11.3), (20, 2, None), (6, 0.5, None)]
)
def test_the_picture_follows_the_sound(tmp_path, seconds, speed, seek_to):
    """In simulated time, on a sound card whose crystal runs 0.2% fast and whose callbacks jitter."""
    now, latency, period, rng = 0.0, 0.04, 960, np.random.default_rng(0)
    source, playing = open_source(str(flash_and_beep(tmp_path / "a.mp4", seconds)), print), Clock(lambda: now)
    speaker, items = Speaker(playing, lambda _: nullcontext(latency), print), source.read(sound=True)
    playing.set_rate(speed)
    flashes, beeps, item = [], [], next(items)
    for tick in range(10**6):
        card_time = tick * period / SAMPLE_RATE / 1.002
        now = card_time + rng.uniform(0, 0.008)
        if seek_to and tick == 100:
            playing.jump(seek_to)
            playing.set_rate(speed)
            item = next(items := source.read(seek_to, sound=True))
        while isinstance(item, Sound) or (item and item.time <= playing.time):
            if isinstance(item, Sound):
                speaker.add(item, playing.generation)
            elif round(item.time * 25) % 25 == 12:
                flashes.append(now - (playing.time - item.time) / speed)
            item = next(items, None)
        loud = np.flatnonzero(abs(speaker.fill(period)[:, 0]) > 5000)
        if len(loud) and (not beeps or card_time - beeps[-1] > 0.2):
            beeps.append(card_time + latency + loud[0] / SAMPLE_RATE)
        if item is None:
            break
    assert len(flashes) == len(beeps) >= seconds // 2
    assert abs(np.subtract(flashes, beeps)).max() < 0.05


def test_muting_silences_the_device():
    clock = Clock()
    speaker = Speaker(clock, lambda _: nullcontext(0), print)
    speaker.add(LONG_TONE, clock.generation)
    clock.set_rate(1)
    assert speaker.fill(100).any()
    speaker.toggle_mute()
    assert not speaker.fill(100).any()


def test_the_volume_scales_the_samples():
    clock = Clock()
    speaker = Speaker(clock, lambda _: nullcontext(0), print)
    speaker.add(LONG_TONE, clock.generation)
    clock.set_rate(1)
    for change, level in [(10, 1000), (-60, 400), (-60, 0)]:
        speaker.change_volume(change)
        assert speaker.fill(100).max() == level


def test_a_frame_rate_limit_drops_frames_but_never_the_last(play, counting):
    drawn = []
    began = time.monotonic()
    shows(play(counting, start=1, max_fps=4, sinks=[drawn.append]), 49)
    assert len(drawn) <= 3 + 4 * (time.monotonic() - began)


def test_zooming_asks_the_source_for_more_pixels(play):
    source, asked = Scripted(), []
    source.want_width = asked.append
    play(source, paused=True).worker.adjust(zoom=3)
    until(lambda: asked[-1:] == [3 * 20 * 4])


def test_muting_while_the_device_opens_is_silent():
    def slow_device(_):
        speaker.toggle_mute()
        return nullcontext(0)

    clock = Clock()
    speaker = Speaker(clock, slow_device, print)
    speaker.add(LONG_TONE, clock.generation)
    clock.set_rate(1)
    assert speaker.muted and not speaker.fill(100).any()
    speaker.toggle_mute()
    assert speaker.fill(100).any()


def test_sound_from_before_a_seek_is_never_played():
    clock = Clock()
    speaker = Speaker(clock, lambda _: nullcontext(0), print)
    stale = clock.generation
    clock.jump(5)
    speaker.add(LONG_TONE, stale)
    clock.set_rate(1)
    assert not speaker.fill(100).any()


def test_closing_ends_the_threads_and_closes_the_sound_device(play):
    events = []

    @contextmanager
    def device(_):
        events.append("opened")
        yield 0
        events.append("closed")

    others = set(threading.enumerate())
    player = play(Scripted(has_sound=True), device=device)
    player.close(PATIENCE)
    assert events == ["opened", "closed"] and set(threading.enumerate()) <= others


def test_a_frame_limit_does_not_count_redraws(play):
    reached, drawn = [], []
    player = play(Scripted(), paused=True, sinks=[FrameLimit(2, lambda: reached.append(True)), drawn.append])
    player.worker.adjust(cols=10)
    until(lambda: len(drawn) == 2)
    assert not reached
    player.transport.step(1)
    until(lambda: reached)


@pytest.mark.parametrize("stored_last", [False, True])
def test_long_sound_under_one_picture_is_read_as_it_plays(play, stored_last):
    source = OnePicture(3600, stored_last)
    play(source, paused=True)
    until(lambda: source.heard >= 30)
    time.sleep(0.2)
    assert source.heard < 35


def test_a_source_that_asks_to_loop_loops(play):
    source = Scripted(seconds=0.08)
    source.on_open = lambda _: setattr(source, "loops", True)  # as late as a pipe knows it
    play(source)
    until(lambda: len(source.starts) > 2)


def test_a_recording_has_the_sound_and_survives_seeks_and_resizes(play, beeps, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    said = []
    with open_source(str(beeps), print) as source, Recorder(said.append) as recorder:
        player = play(source, paused=True, sinks=[recorder.add_frame], sound_sinks=[recorder.add_sound])
        recorder.start(player.latest, "title", has_sound=True)
        player.transport.toggle_pause()
        until(lambda: player.latest.frame.time > 0.8)
        player.worker.adjust(cols=12)
        player.transport.seek(3.2)
        until(lambda: player.transport.ended and player.latest.frame.time > 3.9)
        player.close(PATIENCE)
    [path] = tmp_path.iterdir()
    with av.open(path) as recording:
        assert 1.4 < recording.duration / av.time_base < 4
        assert max(abs(frame.to_ndarray()).max() for frame in recording.decode(audio=0)) > 0.3
    assert said == [f"saved {path.name}"]


def test_looking_for_a_sound_device_writes_nothing_and_leaves_alsa_as_it_was():
    script = """
import contextlib, ctypes, numpy
from asciicam.playback.audio.sound_device import system_device
with contextlib.suppress(OSError), system_device(lambda count: numpy.zeros((count, 2), "int16")):
    pass
with contextlib.suppress(OSError):
    assert not ctypes.CDLL("libasound.so.2").snd_lib_error_set_local(None)
"""
    done = subprocess.run([sys.executable, "-c", script], check=False, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_frame_is_saved_on_another_thread(play, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    savers = []
    with Snapshots(lambda _: savers.append(threading.current_thread())) as snapshots:
        snapshots.save(play(Scripted(), paused=True).latest, "title")
    assert sorted(path.suffix for path in tmp_path.iterdir()) == [".png", ".txt"]
    assert len(savers) == 1 and threading.current_thread() not in savers


@given(*[st.tuples(st.integers(1, 500), st.integers(1, 150))] * 2, st.floats(0.5, 4))
def test_the_fitted_grid_is_the_largest_that_fits(picture, area, aspect):
    worker = RenderWorker(Renderer(1000, cell_aspect=aspect), print, print)
    worker.resize(area)
    cols, _ = framing(worker.boxed, picture).grid
    assert cols <= area[0] and (cols == 1 or Renderer(cols, cell_aspect=aspect).rows(picture) <= area[1])
    assert cols == area[0] or (cols + 1) * picture[1] / picture[0] / aspect > area[1]
