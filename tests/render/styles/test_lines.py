"""What line art must show, and what it must leave out."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from asciicam import Renderer
from asciicam.outputs.raster.raster import coverage
from tests.support.media import disc


def inked(frame):
    return frame.glyphs != ord(" ")


def outline_share(frame, radius):
    """Of the directions from the middle in which there is ink at about that share of the width."""
    ink = coverage(frame, (8, 16))
    y, x = np.nonzero(ink > 100)
    offsets = (x - ink.shape[1] / 2) + 1j * (y - ink.shape[0] / 2)
    near = abs(abs(offsets) / ink.shape[1] - radius) < 0.05
    return len(np.unique(np.degrees(np.angle(offsets[near])) // 10)) / 36


@pytest.mark.parametrize("color", ["none", "truecolor"])
@pytest.mark.parametrize(("ink", "ground"), [("red", "green"), ("#e61e1e", "#1e5ae6"), ("#b46464", "#6482b4")])
def test_a_border_between_colours_of_one_brightness_is_drawn(color, ink, ground):
    picture = Image.new("RGB", (500, 300), ground)
    ImageDraw.Draw(picture).circle((250, 150), 100, ink)
    assert outline_share(Renderer(color=color).render(picture), 0.2) > 0.9


@pytest.mark.parametrize("cols", [40, 100, 200])
def test_a_sprite_keeps_its_outline(cols):
    sprite = Image.new("RGB", (16, 16), "white")
    ImageDraw.Draw(sprite).ellipse((1, 1, 14, 14), "gold", "black")
    assert outline_share(Renderer(cols).render(sprite), 0.42) > 0.9


@pytest.mark.parametrize("cols", [80, 200, 400])
def test_a_small_photo_keeps_its_outline_at_any_width(cols):
    assert (
        outline_share(Renderer(cols).render(cv2.resize(disc(160), (96, 72), interpolation=cv2.INTER_AREA)), 0.25) > 0.9
    )


@pytest.mark.parametrize("level", [4, 30, 128, 240])
@pytest.mark.parametrize("noise", [0, 3, 10])
def test_a_blank_wall_stays_blank(level, noise):
    light = level * np.linspace(0.8, 1.05, 640)[:, None]
    wall = light + np.random.default_rng(0).normal(0, noise, (480, 640, 3))
    assert not inked(Renderer().render(wall.clip(0, 255).astype(np.uint8))).any()


def test_a_thing_stands_out_from_foliage():
    rng = np.random.default_rng(0)
    picture = np.full((480, 640, 3), (50, 100, 40), np.uint8)
    for x, y in rng.integers(640, size=(9000, 2)).tolist():
        cv2.circle(
            picture, (x, y), int(rng.integers(2, 6)), (rng.uniform(0.4, 1.7) * np.array([50, 100, 40])).tolist(), -1
        )
    assert inked(Renderer().render(picture)).mean() < 0.03
    cv2.circle(picture, (320, 240), 128, (170, 130, 110), -1)
    assert outline_share(Renderer().render(picture), 0.2) > 0.9


@pytest.mark.parametrize("size", [70, 100, 130])
@pytest.mark.parametrize(("paper", "pen"), [("white", "black"), ("navy", "gold")])
def test_lettering_keeps_every_stroke(paper, pen, size):
    picture = Image.new("RGB", (800, 256), paper)
    ImageDraw.Draw(picture).text((400, 128), "HELLO 42", pen, ImageFont.load_default(size), anchor="mm")
    letters = np.asarray(picture)[..., 0] == Image.new("RGB", (1, 1), pen).getpixel((0, 0))[0]
    ink = coverage(Renderer().render(picture), (8, 16)) > 60

    def near(marks):
        return cv2.distanceTransform(np.uint8(~marks), cv2.DIST_L2, 5) < 10

    assert near(ink)[letters].mean() > 0.97 and near(letters)[ink].mean() > 0.97


@pytest.mark.parametrize("background", ["dark", "light"])
def test_a_minor_line_has_less_ink_than_a_strong_one(background):
    from skimage import data

    renderer = Renderer(background=background)
    frame = renderer.render(data.camera())
    contrast = abs(frame.colours[inked(frame)][:, 1] - (255.0 if background == "light" else 0))
    assert 70 < contrast.min() < 0.7 * np.quantile(contrast, 0.9)
    assert frame.text == replace(renderer, color="none").render(data.camera()).text


def test_what_lies_in_deep_shadow_shows_against_a_bright_window():
    picture = cv2.resize(disc(160, ground=5, ink=13), (640, 480))
    picture[:, :90] = 255
    assert outline_share(Renderer().render(picture), 0.25) > 0.9


def test_more_columns_show_more():
    picture = np.full((900, 1600, 3), 255, np.uint8)
    picture[300:600, 700:900].reshape(300, 10, 20, 3)[:, :, :3] = 0

    def strokes(cols):
        frame = Renderer(cols).render(picture)
        return np.count_nonzero(np.diff(inked(frame)[frame.size[1] // 2].astype(int)) == 1)

    assert strokes(60) < strokes(300) == 10


def film(bars, level=0):
    """A bright, busy picture between bars, and which cells of 100 x 30 lie wholly in those."""
    picture = cv2.resize(np.random.default_rng(0).integers(90, 240, (5, 7, 3), np.uint8), (800, 480))
    cv2.circle(picture, (400, 240), 90, (20, 20, 90), -1)
    outside = np.ones((480, 800), bool)
    outside[bars[1] : 480 - bars[1], bars[0] : 800 - bars[0]] = False
    picture[outside] = np.random.default_rng(0).integers(level + 1, size=(outside.sum(), 1))
    return picture, outside.reshape(30, 16, 100, 8).all(axis=(1, 3))


@pytest.mark.parametrize("bars", [(0, 64), (0, 70), (100, 0), (60, 50)])
@pytest.mark.parametrize("background", ["dark", "light"])
@pytest.mark.parametrize("style", ["lines", "shaded"])
def test_black_bars_are_left_blank(bars, background, style):
    picture, in_bars = film(bars, level=8)
    ink = inked(Renderer(style=style, background=background).render(picture))
    assert ink.any() and not ink[in_bars].any()
    if style == "lines":
        beside_bars = cv2.dilate(np.uint8(in_bars), np.ones((5, 5))) > 0
        assert ink[beside_bars].sum() < 10


def test_bars_stay_blank_through_a_dark_scene_and_keep_their_subtitles():
    picture, in_bars = film((0, 96))
    renderer = Renderer(style="shaded", background="light")
    renderer.render(picture)
    assert not inked(renderer.render(picture // 30))[in_bars].any()
    cv2.putText(picture, "Hello", (320, 455), cv2.FONT_HERSHEY_SIMPLEX, 1.5, (255, 255, 255), 4)
    assert 5 < inked(renderer.render(picture))[in_bars].sum() < 100


@pytest.mark.parametrize("kind", ["dark", "unexpanded", "lopsided"])
def test_bars_of_any_film_are_left_blank(kind):
    picture, in_bars = film((0, 96))
    if kind == "lopsided":
        picture, in_bars = np.roll(picture, 48, axis=0), np.roll(in_bars, 3, axis=0)
    picture = {"dark": picture // 20, "unexpanded": np.maximum(picture, 16)}.get(kind, picture)
    assert not inked(Renderer(style="shaded", background="light").render(picture))[in_bars].any()


@pytest.mark.parametrize("cols", [60, 80, 100])
@pytest.mark.parametrize(
    ("margin", "pen", "words"), [(100, -1, ""), (100, -1, "Title"), (100, 6, "Title"), (-9, -1, "")]
)
def test_artwork_on_a_black_ground_keeps_its_edges(cols, margin, pen, words):
    picture = cv2.rectangle(np.zeros((480, 800, 3), np.uint8), (margin, 70), (800 - margin, 410), (255, 255, 255), pen)
    cv2.putText(picture, words, (300, 250), cv2.FONT_HERSHEY_SIMPLEX, 2, (200, 60, 60), 5)
    ink = inked(Renderer(cols).render(picture))
    assert ink[: len(ink) // 4].sum() > 0.6 * cols


@pytest.mark.parametrize("cols", [8, 12, 20])
def test_a_fine_drawing_shows_on_a_narrow_grid(cols):
    picture = cv2.circle(np.full((800, 800, 3), 255, np.uint8), (400, 400), 300, (0, 0, 0), 4, cv2.LINE_AA)
    assert inked(Renderer(cols).render(picture)).sum() > cols


def test_a_black_pen_on_white_paper_is_drawn_dark():
    page = cv2.circle(np.full((400, 400, 3), 255, np.uint8), (200, 200), 150, (0, 0, 0), 2)
    frame = Renderer(50, background="light").render(page)
    assert np.median(frame.colours[frame.glyphs != 32]) < 70


def ring(level):
    picture = np.full((300, 400, 3), 200, np.uint8)
    return cv2.circle(picture, (200, 150), 100, (level,) * 3, -1)


@pytest.mark.parametrize("unicode", [False, True])
def test_canny_needs_no_finder_and_detail_moves_its_thresholds(unicode):
    renderer = Renderer(edges="canny", unicode=unicode)
    assert "finder" not in [network.role for network in renderer.loaded_style.networks]
    cases = [(60, 0), (60, -5), (170, 0), (170, 4)]
    shares = [outline_share(replace(renderer, detail=detail).render(ring(level)), 0.25) for level, detail in cases]
    assert shares == [1, 0, 0, 1]


def test_canny_is_steady_under_noise_and_follows_a_move():
    rng, renderer = np.random.default_rng(0), Renderer(edges="canny")
    noisy = [(disc(100) + rng.normal(0, 4, disc().shape)).clip(0, 255).astype(np.uint8) for _ in range(10)]
    assert len({renderer.render(frame).text for frame in noisy}) <= 2
    moved, fresh = (inked(each.render(disc(250))) for each in (renderer, replace(renderer)))
    assert (moved & fresh).sum() > 0.9 * (moved | fresh).sum()
