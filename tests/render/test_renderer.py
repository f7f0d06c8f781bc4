from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from rich.console import Console

from asciicam import AsciicamError, Renderer
from asciicam.options import PRINTABLE
from asciicam.outputs.raster.raster import rasterise
from asciicam.render.networks.tiles import Geometry
from asciicam.render.temporal.exposure import quantiles
from asciicam.render.temporal.steady import Steady
from tests.support.media import disc, quadrants

STYLES = ["lines", "shaded"]
ALL_STYLES = [*STYLES, "comic", "painted"]


def inked(frame):
    return frame.glyphs != ord(" ")


@given(
    size=st.tuples(st.integers(1, 300), st.integers(1, 120)),
    cols=st.integers(1, 60),
    style=st.sampled_from(ALL_STYLES),
    color=st.sampled_from(["truecolor", "256", "16", "none"]),
    background=st.sampled_from(["dark", "light"]),
    charset=st.text(PRINTABLE[1:], min_size=1),
    spaced=st.booleans(),
    channels=st.sampled_from([3, 4]),
)
def test_any_picture_gives_a_rectangle_of_allowed_characters(size, channels, **settings):
    renderer = Renderer(**settings)
    for seed in (0, 1):
        pixels = np.random.default_rng(seed).integers(256, size=(size[1], size[0], channels), dtype=np.uint8)
        rows = renderer.render(pixels).text.splitlines()
        assert [len(row) for row in rows] == [renderer.cols] * max(1, round(renderer.cols * size[1] / size[0] / 2))
        assert set("".join(rows)) <= {" ", *renderer.charset}


@given(st.tuples(*[st.integers(2, 6)] * 2), st.tuples(*[st.integers(0, 4)] * 2), st.integers(0, 99))
def test_tiles_are_the_cells_with_their_margins(cell, margin, seed):
    geometry = Geometry(cell, margin)
    plane = np.uint8(np.random.default_rng(seed).random((3 * cell[1], 4 * cell[0])) < 0.02)
    padded = np.pad(plane, [(margin[1],) * 2, (margin[0],) * 2], "reflect")
    expected = np.lib.stride_tricks.sliding_window_view(padded, geometry.tile_shape)[:: cell[1], :: cell[0]]
    assert np.array_equal(geometry.slice(plane), expected.reshape(12, *geometry.tile_shape))
    assert np.array_equal(geometry.touched(plane), expected.any(axis=(2, 3)))


@given(st.integers(0, 99), st.floats(0.01, 1))
def test_quantiles_are_numpys(seed, share):
    levels, chance = np.random.default_rng(seed).integers(256, size=(2, 9, 14), dtype=np.uint8)
    [level] = quantiles(levels, share, mask=np.uint8(chance > 99))
    assert level == np.quantile(levels[chance > 99], share, method="inverted_cdf")


def test_lines_follow_an_outline_in_plain_characters():
    frame = Renderer(color="none").render(disc(400, 800, 480))
    y, x = np.nonzero(rasterise(frame, (8, 16))[..., 0] > 100)
    assert np.mean(abs(np.hypot(x - 400, y - 240) - 160) < 5) > 0.9
    around = np.sort(np.degrees(np.arctan2(y - 240, x - 400)))
    assert np.diff(around).max() < 6, "the contour has a gap"
    drawn = frame.text.replace(" ", "").replace("\n", "")
    assert np.mean([char in "/\\|_-.'()" for char in drawn]) > 0.5
    assert np.mean([char.isalnum() for char in drawn]) < 0.03


@pytest.mark.parametrize("cols", [60, 100, 200])
@pytest.mark.parametrize(("paper", "pen"), [(255, 0), (0, 255)])
def test_a_pen_stroke_is_one_line(cols, paper, pen):
    picture = np.full((600, 800, 3), paper, np.uint8)
    centre = round((cols // 2 + 0.5) * 800 / cols)
    picture[:, centre - 3 : centre + 3] = pen
    per_row = inked(Renderer(cols).render(picture)).sum(axis=1)
    assert per_row.min() == 1 and np.mean(per_row == 1) > 0.9


def test_a_dim_room_draws_like_a_bright_one():
    bright, dim = (inked(Renderer().render(disc(ground=a, ink=b))) for a, b in ((40, 210), (8, 22)))
    assert (bright & dim).sum() > 0.8 * (bright | dim).sum()


def test_noise_is_not_drawn():
    noisy = disc(320, 640, 480) + np.random.default_rng(0).normal(0, 10, (480, 640, 1))
    clean = inked(Renderer().render(disc(320, 640, 480))).sum()
    assert inked(Renderer().render(noisy.clip(0, 255).astype(np.uint8))).sum() < 1.2 * clean


def test_more_detail_draws_more():
    clouds = cv2.resize(np.random.default_rng(0).integers(256, size=(20, 30, 3), dtype=np.uint8), (480, 320))
    less, usual, more = (inked(Renderer(detail=detail).render(clouds)).sum() for detail in (-3, 0, 3))
    assert less < usual < more


@pytest.mark.parametrize("charset", ["#", "o", "/\\|-"])
def test_any_charset_still_draws_the_lines(charset):
    assert np.array_equal(inked(Renderer(charset=charset).render(disc())), inked(Renderer().render(disc())))


@pytest.mark.parametrize("color", ["truecolor", "256", "16", "none"])
@pytest.mark.parametrize("background", ["dark", "light"])
def test_shading_is_never_a_negative(color, background):
    pixels = rasterise(Renderer(80, "shaded", color, background).render(disc()), (4, 8))
    assert pixels[100:140, 140:180].mean() > pixels[:40, :40].mean() + 25


@pytest.mark.parametrize(("background", "levels"), [("dark", (0, 40)), ("light", (215, 255))])
def test_lines_stand_out_from_the_background(background, levels):
    frame = Renderer(background=background).render(disc(ground=levels[0], ink=levels[1]))
    assert abs(frame.colours[inked(frame)].max(axis=1) - (255.0 if background == "light" else 0)).min() > 110


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("background", ["dark", "light"])
@pytest.mark.parametrize("ink", [0, 255])
def test_a_drawing_shows_and_its_transparent_ground_is_blank(style, background, ink):
    picture = np.dstack([np.full((240, 320, 3), ink, np.uint8), disc(ground=0, ink=255)[..., 0]])
    frame = Renderer(80, style, background=background).render(picture)
    assert not inked(frame)[:, :15].any()
    assert np.ptp(rasterise(frame, (8, 16))) > 100


def test_lines_take_the_colour_of_the_source():
    frame = Renderer(40).render(quadrants())
    assert frame.colours[0, 0].argmax() == 0 and frame.colours[0, -1].argmax() == 1


def test_cell_aspect_keeps_a_circle_round():
    y, x = np.nonzero(inked(Renderer(cell_aspect=2.5).render(disc())))
    assert np.ptp(x) / (np.ptp(y) * 2.5) == pytest.approx(1, abs=0.07)


def test_spaced_puts_a_space_after_each_character():
    frame = Renderer(spaced=True).render(disc())
    assert inked(frame)[:, ::2].any() and not inked(frame)[:, 1::2].any()


def test_a_frame_is_a_rich_renderable():
    frame, console = Renderer(40).render(disc()), Console(width=60, color_system=None)
    with console.capture() as capture:
        console.print(frame)
    assert capture.get() == frame.text


def test_a_flipped_view_of_an_array_works():
    assert Renderer().render(disc(100)[:, ::-1]).text == Renderer().render(disc(100)[:, ::-1].copy()).text


@pytest.mark.parametrize(
    "settings", [{"cols": 0}, {"cols": 1.5}, {"style": "oil"}, {"charset": "é"}, {"cell_aspect": 0}]
)
def test_bad_settings_are_named(settings):
    with pytest.raises(ValueError, match=next(iter(settings))):
        Renderer(**settings)


def test_a_setting_cannot_be_assigned_since_that_would_not_take_effect():
    renderer = Renderer()
    renderer.render(disc())
    with pytest.raises(AttributeError, match="style"):
        renderer.style = "shaded"
    assert replace(renderer, style="shaded").render(disc()).text == Renderer(style="shaded").render(disc()).text


@pytest.mark.parametrize("mode", ["L", "RGB", "RGBA", "P", "LA"])
def test_grey_arrays_and_pillow_images_draw_as_their_pixels_do(mode):
    expected, grey = Renderer().render(disc()).ansi(), disc()[..., 0]
    assert Renderer().render(Image.fromarray(grey).convert(mode)).ansi() == expected
    assert Renderer().render(grey).ansi() == Renderer().render(grey[..., None]).ansi() == expected


def test_str_of_a_frame_is_its_text():
    frame = Renderer().render(disc())
    assert str(frame) == frame.text


def test_bad_pictures_are_refused():
    with pytest.raises(ValueError, match="uint8"):
        Renderer().render(np.zeros((4, 4, 3)))
    with pytest.raises(ValueError, match="not a file's name; open it with"):
        Renderer().render("horse.png")
    with pytest.raises(AsciicamError, match="limit is 4000"):
        Renderer().render(np.zeros((60000, 1, 3), np.uint8))


def test_a_few_drifting_cells_are_taken_in_after_a_rest_and_a_lone_change_at_once():
    grid, picture = (60, 20), np.tile(np.linspace(20, 230, 240).astype(np.uint8), (160, 1))
    held = Steady(picture.copy(), None, grid)
    taken = []
    for drifts in [False] * 4 + [True] * 7:
        picture[80:88, 120:124] += 6 * drifts
        held.update(picture.copy(), None)
        taken.append(bool(held.changed.any()))
    assert taken[4:] == [True, False, False, True, False, False, True]
    assert np.array_equal(held.luma, picture)


def test_a_small_change_of_colour_alone_never_waits():
    renderer, picture = Renderer(60, "painted"), np.full((160, 240, 3), 120, np.uint8)
    picture[:, :20] = 10
    for colour in [(120, 120, 120), (200, 90, 65), (60, 150, 122), (200, 90, 65)]:
        picture[80:88, 120:124] = colour
        assert np.allclose(renderer.render(picture).backgrounds[10, 30, :3], colour, atol=6)


def test_opencv_has_one_thread_while_any_renderer_draws_and_the_callers_count_afterwards():
    before, counts = cv2.getNumThreads(), set()

    def draw(x):
        for _ in range(10):
            Renderer(40).render(disc(x), lambda _: counts.add(cv2.getNumThreads()))

    cv2.setNumThreads(5)
    try:
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(draw, (100, 160, 220, 280)))
        with pytest.raises(ValueError, match="a picture must be"):
            Renderer().render("none")
        assert (counts, cv2.getNumThreads()) == ({1}, 5)
    finally:
        cv2.setNumThreads(before)
