"""Braille, blocks, tints, and leaving characters out."""

import colorsys
from typing import get_args

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from asciicam import Renderer
from asciicam.options import StyleName
from asciicam.outputs.raster.raster import rasterise
from asciicam.render.text import shapes
from tests.support.media import BLUE, RED, disc

STYLES = get_args(StyleName)
SCENE = cv2.resize(np.random.default_rng(0).integers(0, 256, (9, 12, 3), np.uint8), (320, 240), None, 0, 0, 0)


@pytest.mark.parametrize("style", STYLES)
def test_unicode_is_braille_or_in_painted_blocks(style):
    frame = Renderer(40, style, unicode=True).render(disc())
    used = set(frame.text) - {" ", "\n"}
    assert used and used <= set(shapes.BLOCKS if style == "painted" else shapes.BRAILLE)
    assert Renderer(40, style).render(disc()).glyphs.dtype == np.uint8


@given(st.sampled_from(shapes.BLOCKS), st.integers(0, 100), st.integers(140, 255))
def test_any_block_is_drawn_exactly(block, dark, light):
    picture = np.uint8(dark + (light - dark) * shapes.coverage(block, (8, 16)))
    drawn = rasterise(Renderer(1, "painted", unicode=True).render(picture), (8, 16))
    assert np.abs(drawn - picture[..., None].astype(int)).max() <= 2


def test_a_block_and_its_background_have_their_own_hues():
    picture = np.uint8([[RED] * 80] * 80 + [[BLUE] * 80] * 80)
    drawn = rasterise(Renderer(1, "painted", unicode=True).render(picture), (8, 16)).astype(int)
    assert np.abs(drawn[0, 0] - RED).max() < 6 and np.abs(drawn[-1, 0] - BLUE).max() < 6


def test_braille_follows_an_outline_and_a_tone():
    dots = np.argwhere(rasterise(Renderer(40, color="none", unicode=True).render(disc()), (8, 16))[..., 0] > 128)
    assert np.abs(np.hypot(*(dots - (120, 160)).T) - 80).max() < 7
    ramp = np.tile(np.linspace(0, 255, 320, dtype=np.uint8), (64, 1))
    drawn = rasterise(Renderer(40, "shaded", "none", unicode=True).render(ramp), (8, 16))
    assert (np.diff([part.mean() for part in np.hsplit(drawn, 5)]) > 0).all()


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("unicode", [False, True])
def test_what_is_left_out_never_comes(style, unicode):
    usual = Renderer(60, style, unicode=unicode).render(SCENE).text
    commonest = sorted(set(usual) - {" ", "\n"}, key=usual.count)[-4:]
    text = Renderer(60, style, unicode=unicode, without="".join(commonest)).render(SCENE).text
    assert not set(text) & set(commonest) and len(text.split()) > len(usual.split()) / 2


@pytest.mark.parametrize(
    "settings", [{"without": "a b"}, {"without": "ab", "charset": "ab"}, {"tint": "greeen"}, {"tint": (1, 2, 3)}]
)
def test_bad_settings_are_named(settings):
    with pytest.raises(ValueError, match=next(iter(settings))):
        Renderer(**settings)


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("background", ["dark", "light"])
@pytest.mark.parametrize(("tint", "degrees"), [("green", 120), ("amber", 41), ("navy", 240), ("#ff00ff", 300)])
def test_a_tint_is_one_hue_that_shows(style, background, tint, degrees):
    frame = Renderer(30, style, background=background, tint=tint).render(SCENE)
    colours = np.concatenate([each[frame.marked] for each in frame.cell_colours()])
    hues = [360 * colorsys.rgb_to_hsv(*colour / 255)[0] for colour in colours if np.ptp(colour) > 25]
    assert hues and np.abs(np.subtract(hues, degrees)).max() < 4
    assert np.ptp(cv2.cvtColor(rasterise(frame, (8, 16)), cv2.COLOR_RGB2GRAY)) > 60
