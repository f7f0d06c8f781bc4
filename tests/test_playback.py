"""The player without a user interface."""

import time
from types import SimpleNamespace

import av
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from asciicam import Renderer
from asciicam.playback import clock
from asciicam.playback.player import Player
from asciicam.playback.speaker import Speaker
from asciicam.playback.worker import fitted_cols
from asciicam.sources.base import SAMPLE_RATE, SOUND_LEAD, Sound
from asciicam.sources.opening import open_source
from asciicam.ui.controls import Controls
from asciicam.ui.keys import BY_NAME, press
from tests import servers
from tests.media import flash_and_beep, number_of, numbered, write_clip


def no_device(_):
    raise OSError


def until(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


@pytest.fixture(scope="module")
def counting(tmp_path_factory):
    return write_clip(tmp_path_factory.mktemp("media") / "count.mp4", [numbered(n) for n in range(50)])


@pytest.fixture
def play():
    players = []

    def start(path, paused=False, device=no_device, **options):
        said = []
        player = Player(
            open_source(str(path), said.append), Renderer(20), said.append, said.append, device=device, **options
        )
        player.said, player.failures, player.transport.paused = said, [], paused
        player.on_stop = player.failures.append
        player.resize((40, 20))
        player.start()
        players.append(player)
        until(lambda: player.latest)
        return player

    yield start
    for player in players:
        player.close()
        assert not player.failures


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
def test_the_picture_follows_the_sound(tmp_path, monkeypatch, seconds, speed, seek_to):
    """In simulated time, on a sound card whose crystal runs 0.2% fast and whose callbacks jitter."""
    now, latency, period, rng = 0.0, 0.04, 960, np.random.default_rng(0)
    monkeypatch.setattr(clock, "monotonic", lambda: now)
    source, playing = open_source(str(flash_and_beep(tmp_path / "a.mp4", seconds)), print), clock.Clock()
    speaker, items = Speaker(playing, lambda _: latency), source.read(sound=True)
    playing.set(0, speed)
    flashes, beeps, item = [], [], next(items)
    for tick in range(10**6):
        card_time = tick * period / SAMPLE_RATE / 1.002
        now = card_time + rng.uniform(0, 0.008)
        if seek_to and tick == 100:
            speaker.clear()
            playing.set(seek_to)
            item = next(items := source.read(seek_to, sound=True))
        while isinstance(item, Sound) or (item and item.time <= playing.time):
            if isinstance(item, Sound):
                speaker.add(item)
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
    playing = clock.Clock()
    speaker = Speaker(playing, lambda _: 0)
    speaker.add(Sound(np.full((SAMPLE_RATE * 20, 2), 1000, np.int16), 0))
    playing.set(0, 1)
    assert speaker.fill(100).any()
    speaker.muted = True
    assert not speaker.fill(100).any()


def test_a_recording_has_the_sound_and_survives_seeks_and_resizes(play, beeps, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    player = play(beeps, paused=True)
    player.toggle_recording()
    player.transport.toggle_pause()
    until(lambda: player.latest.frame.time > 0.8)
    player.adjust(cols=12)
    player.transport.seek(3.2)
    until(lambda: player.transport.ended)
    player.close()
    [path] = tmp_path.iterdir()
    with av.open(path) as recording:
        assert 1.4 < recording.duration / av.time_base < 4
        assert max(abs(frame.to_ndarray()).max() for frame in recording.decode(audio=0)) > 0.3
    assert f"saved {path.name}" in player.said


@settings(max_examples=15)
@given(st.lists(st.sampled_from(sorted(BY_NAME.keys() - {"q"})), max_size=30))
def test_any_keys_leave_the_player_alive(play, counting, tmp_path, monkeypatch, keys):
    monkeypatch.chdir(tmp_path)
    player = play(counting)
    app = SimpleNamespace(player=player, controls=Controls(player, "256"), toggle_edges=list, toggle_help=bool)
    for key in keys:
        press(app, key)
        time.sleep(0.003)
    player.transport.step(1)
    player.transport.toggle_pause()
    player.transport.seek(0.4)
    until(lambda: 10 < number_of(player.latest.frame) < 50)
    player.close()
    assert not player.failures


@given(*[st.tuples(st.integers(1, 500), st.integers(1, 150))] * 2, st.floats(0.5, 4))
def test_the_fitted_grid_is_the_largest_that_fits(picture, area, aspect):
    cols = fitted_cols(Renderer(1000, cell_aspect=aspect), picture, area)
    assert cols <= area[0] and (cols == 1 or Renderer(cols, cell_aspect=aspect).rows(picture) <= area[1])
    assert cols == area[0] or (cols + 1) * picture[1] / picture[0] / aspect > area[1]
