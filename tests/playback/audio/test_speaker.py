"""Sound, on a simulated card."""

import subprocess
import sys
from contextlib import nullcontext

import numpy as np
import pytest

from asciicam.playback.audio.speaker import Speaker
from asciicam.playback.clock import Clock
from asciicam.sources.source import SAMPLE_RATE, Sound
from tests.support.media import flash_and_beep, opened

LONG_TONE = Sound(np.full((SAMPLE_RATE * 20, 2), 1000, np.int16), 0)


@pytest.mark.parametrize(
    ("seconds", "speed", "seek_to"), [(600, 1, None), (20, 1, 11.3), (20, 2, None), (6, 0.5, None)]
)
def test_the_picture_follows_the_sound(tmp_path, seconds, speed, seek_to):
    """In simulated time, on a sound card whose crystal runs 0.2% fast and whose callbacks jitter."""
    now, latency, period, rng = 0.0, 0.04, 960, np.random.default_rng(0)
    source, playing = opened(flash_and_beep(tmp_path / "a.mp4", seconds), print), Clock(lambda: now)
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
