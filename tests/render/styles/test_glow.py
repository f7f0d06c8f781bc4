"""Lines over the picture's own colours, and those colours in a palette."""

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from asciicam import Renderer
from asciicam.render.text import palette
from tests.support.media import disc, quadrants

SEEDS = st.integers(0, 1000)


def patches(seed):
    return cv2.resize(np.random.default_rng(seed).integers(0, 256, (6, 8, 3), np.uint8), (320, 240), None, 0, 0, 0)


def contrast(inks, grounds):
    """As the web's guidelines, and VS Code's terminal, measure it."""
    lights = np.sort([palette.luminance(inks), palette.luminance(grounds)], axis=0) + 0.05
    return lights[1] / lights[0]


def test_glow_is_the_line_drawing_over_the_picture_at_half_brightness():
    frame = Renderer(40, "glow").render(disc())
    assert frame.text == Renderer(40).render(disc()).text
    assert 90 < frame.backgrounds[7, 20, 0] < 130 and frame.backgrounds[0, 0, 0] < 30


@given(SEEDS)
def test_the_characters_are_the_brightest_thing_and_white_is_legible_under_each(seed):
    frame = Renderer(40, "glow").render(patches(seed))
    inks, grounds = frame.cell_colours()
    assert palette.luminance(inks).min() > 1.4 * palette.luminance(grounds).max()
    assert contrast(np.full_like(inks, 255), grounds)[frame.glyphs > 32].min() >= 4.5


@given(SEEDS, st.sampled_from(["truecolor", "256"]))
def test_comics_pens_are_legible_everywhere(seed, depth):
    assert contrast(*Renderer(40, "comic", depth).render(patches(seed)).cell_colours()).min() >= 4.5


def test_in_256_colours_glow_has_greys_beneath_coloured_ink():
    frame = Renderer(40, "glow", "256").render(quadrants(320, 240))
    inks, grounds = frame.cell_colours()
    assert not np.ptp(grounds, axis=2).any() and np.ptp(inks[frame.glyphs > 32], axis=1).max() > 100


# Middle tones of light to dark skin, and one under a webcam's bluish light.
@pytest.mark.parametrize(
    "skin",
    [(246, 214, 190), (232, 190, 150), (215, 170, 130), (170, 120, 90), (135, 90, 65), (110, 72, 55), (115, 85, 90)],
)
def test_skin_is_neither_grey_nor_maroon_nor_yellow_in_256_colours(skin):
    [[(red, green, blue)]] = palette.shown(np.uint8([[skin]]), "256").astype(int)
    assert red > green >= blue > 0


def test_a_grey_stays_grey():
    greys = np.arange(256, dtype=np.uint8)[None, :, None].repeat(3, axis=2)
    shown = palette.shown(greys, "256").astype(int)
    assert not np.ptp(shown, axis=2).any() and np.abs(shown - greys).max() < 16
