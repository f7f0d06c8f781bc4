from dataclasses import replace
from itertools import pairwise

import cv2
import numpy as np
import pytest

from asciicam import Renderer
from asciicam.render.text.cells import UNSEEN_IN_BACKGROUND
from tests.support.media import disc

pytestmark = pytest.mark.parametrize("style", ["lines", "comic", "shaded", "painted"])


def room(seed):
    blocks = np.random.default_rng(seed).integers(30, 220, (6, 8, 3), np.uint8)
    return cv2.resize(blocks, (640, 480), interpolation=cv2.INTER_NEAREST)


def noisy(picture, rng):
    return (picture + rng.normal(0, 5, picture.shape)).clip(0, 255).astype(np.uint8)


def test_a_noisy_still_scene_gives_still_glyphs_and_colours(style):
    renderer, rng = Renderer(style=style), np.random.default_rng(0)
    frames = [renderer.render(noisy(room(0), rng)) for _ in range(15)]
    changes = sum(after.differs_from(before).sum() for before, after in pairwise(frames[3:]))
    assert changes / sum((frame.glyphs != 32).sum() for frame in frames[4:]) < 0.01


def test_a_cut_shows_at_once(style):
    renderer = Renderer(style=style)
    for _ in range(3):
        renderer.render(room(0) // 3)
    after, fresh = renderer.render(room(1)), Renderer(style=style).render(room(1))
    assert replace(after, backgrounds=fresh.backgrounds).differs_from(fresh).mean() < 0.03
    off = cv2.absdiff(after.cell_colours()[1], fresh.cell_colours()[1]).max(axis=2)
    assert (off > UNSEEN_IN_BACKGROUND).mean() < 0.03


def test_movement_leaves_no_trail(style):
    renderer = Renderer(style=style)
    for x in range(60, 240, 3):
        frame = renderer.render(disc(x, ground=0))
    assert set(frame.glyphs[:, :45].ravel()) == {32}


def test_a_slow_fade_leaves_nothing(style):
    renderer = Renderer(40, style)
    for level in range(120, -1, -1):
        frame = renderer.render(disc(ground=0, ink=level))
    assert frame.text.strip() == ""


def test_a_blinking_light_does_not_pump_the_rest(style):
    renderer, dark = Renderer(style=style), room(0) // 2
    lit = cv2.circle(dark.copy(), (60, 60), 40, (255, 255, 255), -1)
    frames = [renderer.render(picture) for picture in [dark, dark, lit, lit, dark, dark]]
    assert max(frame.differs_from(frames[0])[:, 50:].mean() for frame in frames) < 0.02


def test_reset_starts_afresh(style):
    renderer, rng = Renderer(style=style), np.random.default_rng(0)
    renderer.render(noisy(room(0), rng))
    renderer.reset()
    picture = noisy(room(0), rng)
    assert renderer.render(picture).ansi() == Renderer(style=style).render(picture).ansi()
