"""The player without a user interface."""

import threading
import time
from contextlib import ExitStack, contextmanager

import av
import pytest
from hypothesis import given
from hypothesis import strategies as st

from asciicam import Renderer
from asciicam.outputs.writer import FileOptions
from asciicam.playback.sinks.capture import Capture
from asciicam.playback.worker import RenderWorker
from asciicam.render.viewport import Viewport
from asciicam.sources.source import SOUND_LEAD, Sound, Source
from tests.support import servers
from tests.support.media import number_of, numbered, opened, write_clip
from tests.support.playing import player_of, started
from tests.support.scripted import PATIENCE, Scripted, until


@pytest.fixture(scope="module")
def counting(tmp_path_factory):
    return write_clip(tmp_path_factory.mktemp("media") / "count.mp4", [numbered(n) for n in range(50)])


@pytest.fixture
def play():
    def start(source, paused=False, sinks=(), **options):
        player = stack.enter_context(player_of(source if isinstance(source, Source) else opened(source), **options))
        player.sinks += sinks
        if paused:
            player.toggle_pause()
        stack.callback(player.update)  # which raises any failure
        return started(player)

    with ExitStack() as stack:
        yield start


def shows(player, number):
    until(lambda: number_of(player.latest.frame) == number)


def test_seeking_and_stepping_while_paused(play, counting):
    player = play(counting, paused=True, start=1.0)
    shows(player, 25)
    for steps, number in [([1], 26), ([1, 1, 1], 29), ([-1], 28), ([-1] * 9, 19)]:
        for step in steps:
            player.step(step)
        shows(player, number)
    for target, number in [(99, 49), (-5, 0), (0.5, 12)]:
        player.seek(target)
        shows(player, number)


def test_the_last_frame_stays_and_can_be_stepped_back_from(play, counting):
    player = play(counting, start=1.8)
    until(lambda: player.status.ended)
    shows(player, 49)
    player.step(-1)
    shows(player, 48)


def test_looping_goes_round(play, counting):
    player = play(counting, start=1.8, loop=True)
    until(lambda: 0 < number_of(player.latest.frame) < 40)
    assert not player.status.ended


def test_no_frame_comes_before_its_time_and_a_slow_renderer_drops_the_rest(play, counting):
    shown = []
    began = time.monotonic()
    player = play(counting, paused=True)
    # It is held up in one frame until the source has ended.
    player.sinks.append(lambda rendered: shown.append(number_of(rendered.frame)) or until(lambda: player.status.ended))
    player.toggle_pause()
    until(lambda: shown[-1:] == [49])
    assert time.monotonic() - began >= 1.99 and len(shown) == 2


def test_a_live_stream_goes_on_behind_a_pause(play):
    with servers.rtsp(numbered) as server:
        player = play(f"{server.url}/live")
        player.toggle_pause()
        held = server.sent
        until(lambda: server.sent > held + 50)
        assert player.latest.frame.time < held / 25 + 0.5
        resumed = []
        player.sinks.append(lambda rendered: resumed.append(rendered.frame.time))
        player.toggle_pause()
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
    player.seek(3.9)
    until(lambda: player.status.ended)
    assert player.said == ["no sound device, so playing silently"]


def test_sound_is_read_ahead_of_the_frames(beeps):
    heard = 0
    for item in opened(beeps, print).read(sound=True):
        if isinstance(item, Sound):
            heard = item.end
        else:
            assert heard >= min(item.time + SOUND_LEAD, 4) - 0.01


def test_a_frame_rate_limit_drops_frames_but_never_the_last(play, counting):
    drawn = []
    began = time.monotonic()
    shows(play(counting, start=1, max_fps=4, sinks=[drawn.append]), 49)
    assert len(drawn) <= 3 + 4 * (time.monotonic() - began)


def test_zooming_asks_the_source_for_more_pixels(play):
    source, asked = Scripted(), []
    source.want_width = asked.append
    play(source, paused=True).viewport = Viewport(zoom=3)
    until(lambda: asked[-1:] == [3 * 20 * 4])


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
    drawn = []
    player = play(Scripted(), paused=True, frames=2, sinks=[drawn.append])
    player.adjust(cols=10)
    until(lambda: len(drawn) == 2)
    assert not player.over
    player.step(1)
    until(lambda: player.over)
    assert len(drawn) == 3


def test_a_source_that_asks_to_loop_loops(play):
    source = Scripted(seconds=0.08)
    source.loops = True
    play(source)
    until(lambda: len(source.starts) > 2)


def test_a_recording_has_the_sound_and_survives_seeks_and_resizes(play, beeps, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    said = []
    player = player_of(opened(beeps))
    with Capture(player, said.append, FileOptions(), silent=False) as capture, player:
        player.toggle_pause()
        started(player)
        capture.toggle_recording()
        player.toggle_pause()
        until(lambda: player.latest.frame.time > 0.8)
        player.adjust(cols=12)
        player.seek(3.2)
        until(lambda: player.status.ended and player.latest.frame.time > 3.9)
    [path] = tmp_path.iterdir()
    with av.open(path) as recording:
        assert 1.4 < recording.duration / av.time_base < 4
        assert max(abs(frame.to_ndarray()).max() for frame in recording.decode(audio=0)) > 0.3
    assert said == [f"saved {path.name}"]


def test_a_frame_is_saved_on_another_thread(play, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    savers = []
    player = play(Scripted(), paused=True)
    with Capture(player, lambda _: savers.append(threading.current_thread()), FileOptions(), silent=False) as capture:
        capture.save_frame()
    assert sorted(path.suffix for path in tmp_path.iterdir()) == [".png", ".txt"]
    assert len(savers) == 1 and threading.current_thread() not in savers


@given(*[st.tuples(st.integers(1, 500), st.integers(1, 150))] * 2, st.floats(0.5, 4))
def test_the_fitted_grid_is_the_largest_that_fits(picture, area, aspect):
    worker = RenderWorker(Renderer(1000, cell_aspect=aspect), None, None, None, None, None)
    worker.resize(area)
    cols, _ = worker.viewport.framing(worker.boxed, picture).grid
    assert cols <= area[0] and (cols == 1 or Renderer(cols, cell_aspect=aspect).rows(picture) <= area[1])
    assert cols == area[0] or (cols + 1) * picture[1] / picture[0] / aspect > area[1]


def test_a_viewport_that_moves_keeps_the_renderer(play):
    player = play(Scripted())
    before = player.latest
    player.viewport = Viewport(zoom=2, centre=(0, 0))
    until(lambda: player.latest.viewport.zoom == 2)
    assert player.latest.renderer is before.renderer and not player.latest.afresh
