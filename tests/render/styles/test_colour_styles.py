"""The styles that paint backgrounds, and shading in colour."""

import colorsys
import json
from typing import get_args

import cv2
import numpy as np
import onnx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from asciicam import AsciicamError, Renderer, options
from asciicam.outputs.raster.raster import rasterise
from asciicam.render import styles
from asciicam.render.catalogue import MODELS
from asciicam.render.styles import ink
from tests.support.media import disc

PAINTING = ["comic", "painted"]
COLOURS = st.tuples(*[st.integers(0, 255)] * 3)


def blotches(seed=0, size=(320, 192)):
    return cv2.resize(np.random.default_rng(seed).integers(256, size=(12, 20, 3), dtype=np.uint8), size)


def luma(colours):
    return colours[..., :3] @ [0.299, 0.587, 0.114]


def hue_error(first, second):
    first, second = (360 * colorsys.rgb_to_hsv(*map(float, colour))[0] for colour in (first, second))
    return abs((first - second + 180) % 360 - 180)


def logo(colour):
    return cv2.circle(np.zeros((200, 200, 4), np.uint8), (100, 100), 80, (*colour, 255), -1)


def test_the_command_knows_which_styles_paint():
    assert tuple(name for name, style in styles.table().items() if style.WITHOUT_COLOUR) == options.PAINTING_STYLES


@pytest.mark.parametrize(("style", "plain"), [("comic", "lines"), ("painted", "shaded")])
def test_without_colour_they_fall_back(style, plain):
    assert Renderer(40, style, "none").render(disc(100)).ansi() == Renderer(40, plain, "none").render(disc(100)).text


@pytest.mark.parametrize(("color", "levels"), [("truecolor", 3), ("256", 9), ("16", 26)])
@pytest.mark.parametrize("spaced", [False, True])
def test_painted_has_the_colours_of_its_source(color, levels, spaced):
    picture = blotches()
    drawn = rasterise(Renderer(80, "painted", color, spaced=spaced).render(picture), (8, 16))
    patches = [cv2.resize(pixels, (20, 12), interpolation=cv2.INTER_AREA) for pixels in (drawn, picture)]
    assert cv2.absdiff(*patches).mean() < levels


@pytest.mark.parametrize("lit", [np.s_[8:], np.s_[:8], np.s_[:, 4:], np.s_[:, :4]])
def test_painted_shows_which_half_of_a_cell_is_lighter(lit):
    cell = np.full((16, 8), 90, np.uint8)
    cell[lit] = 170
    frame = Renderer(20, "painted").render(np.tile(cell, (5, 20)))
    drawn = luma(rasterise(frame, (8, 16))[32:48, 80:88])
    assert drawn[cell > 90].mean() > drawn[cell == 90].mean() + 8


@given(COLOURS)
def test_a_flat_colour_is_painted_as_spaces_of_that_colour(colour):
    frame = Renderer(10, "painted").render(np.full((70, 70, 3), colour, np.uint8))
    assert not frame.text.strip()
    assert (frame.backgrounds == (*colour, 255)).all()


@pytest.mark.parametrize("color", ["truecolor", "256", "16"])
def test_comic_is_the_line_drawing_and_legible_everywhere(color):
    picture = blotches()
    cv2.circle(picture, (160, 96), 70, (5, 5, 5), 25)
    frame = Renderer(80, "comic", color).render(picture)
    assert frame.text == Renderer(80, "lines", color).render(picture).text
    contrast = (luma(frame.shown_colours()) - luma(frame.shown_backgrounds()))[frame.glyphs != 32]
    assert contrast.min() < 0 < contrast.max()
    assert abs(contrast).min() > 85


@pytest.mark.parametrize("style", PAINTING)
@pytest.mark.parametrize("color", ["truecolor", "256"])
@pytest.mark.parametrize("background", ["dark", "light"])
def test_transparent_parts_keep_the_terminals_background(style, color, background):
    frame = Renderer(40, style, color, background).render(logo((0, 90, 200)))
    assert not frame.marked[:3, :6].any()
    assert frame.backgrounds[10, 20, 3] == 255


@pytest.mark.parametrize("style", PAINTING)
@pytest.mark.parametrize(("background", "pen"), [("dark", 0), ("light", 255)])
def test_a_thin_drawing_in_the_terminals_own_colour_shows(style, background, pen):
    drawing = cv2.circle(np.zeros((400, 400, 4), np.uint8), (200, 200), 150, (pen, pen, pen, 255), 3)
    frame = Renderer(50, style, background=background).render(drawing)
    inked = frame.glyphs != 32
    assert inked.sum() > 70
    assert abs(luma(frame.colours[inked]) - pen).min() > 80


@pytest.mark.parametrize("style", PAINTING)
def test_a_change_too_small_to_see_is_not_sent(style):
    renderer, ramp = Renderer(60, style), np.linspace(60, 160, 640).astype(np.uint8)
    first, second = (np.dstack([np.tile(ramp + shift, (360, 1))] * 3) for shift in (0, 1))
    first[:100] = second[:100] = blotches(size=(640, 100))
    second[:100] = np.roll(second[:100], 30, axis=1)  # so that the camera seems to move, and nothing is held
    changed = renderer.render(first).differs_from(renderer.render(second))
    assert changed[:4].mean() > 0.8
    assert not changed[8:].any()


@given(COLOURS.filter(lambda colour: np.ptp(colour) > 60), st.integers(60, 255), st.booleans())
def test_toned_inks_keep_their_hue(colour, tone, on_paper):
    [[drawn]] = ink.toned(np.uint8([[colour]]), np.uint8([[tone]]), np.float32([[0.8]]), on_paper)
    assert hue_error(drawn, colour) < 5


@pytest.mark.parametrize(("colour", "background"), [((255, 200, 0), "light"), ((10, 20, 110), "dark")])
def test_shading_keeps_a_logos_hue(colour, background):
    drawn = Renderer(60, "shaded", background=background).render(logo(colour)).colours[15, 30]
    assert hue_error(drawn, colour) < 5
    assert np.ptp(drawn) > 120, "it is washed out"


def test_shading_in_colour_has_denser_characters_for_lighter_tones():
    frame = Renderer(100, "shaded").render(np.tile(np.linspace(0, 255, 800).astype(np.uint8), (160, 1)))
    glyphs = frame.glyphs[frame.glyphs != 32]
    assert np.bincount(glyphs).max() < 0.35 * len(glyphs)
    coverage = rasterise(type(frame)(frame.glyphs), (8, 16)).reshape(160, 5, -1).mean(axis=(0, 2))
    assert (np.diff(coverage) > 0).all()


@pytest.mark.parametrize("style", get_args(options.StyleName))
def test_a_frame_is_not_changed_by_later_ones(style):
    renderer = Renderer(60, style)
    frames = [(frame := renderer.render(disc(x)), frame.ansi()) for x in range(100, 130, 6)]
    assert all(frame.ansi() == text for frame, text in frames)


@pytest.mark.parametrize(("field", "value"), [("stencils", [[1]] * 95), ("stencils", ["a"]), ("tones", [1] * 95)])
def test_a_painted_model_with_bad_metadata_is_refused(field, value, tmp_path):
    model = onnx.load(MODELS / "compact-painted.onnx")
    next(entry for entry in model.metadata_props if entry.key == f"asciicam.{field}").value = json.dumps(value)
    onnx.save(model, tmp_path / "bad.onnx")
    with pytest.raises(AsciicamError, match=f"its {field} must"):
        Renderer(style="painted", model=tmp_path / "bad.onnx").render(disc(100))
