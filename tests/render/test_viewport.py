"""Which part of a picture is drawn, and on how many cells."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from asciicam import AsciicamError, Renderer
from asciicam.render.viewport import Viewport
from tests.support.media import disc

SHARES = st.floats(0, 1)


@given(
    picture=st.tuples(st.integers(1, 9000), st.integers(1, 9000)),
    cols=st.integers(1, 300),
    max_rows=st.integers(1, 90),
    fill=st.booleans(),
    zoom=st.floats(1, 50),
    centre=st.tuples(SHARES, SHARES),
    mirror=st.booleans(),
)
def test_the_grid_fits_its_box_and_shows_a_part_in_its_own_shape(picture, **settings):
    renderer = Renderer(**settings)
    (cols, rows), (left, top, right, bottom), *_ = renderer.viewport.framing(renderer, picture)
    box = settings["cols"], settings["max_rows"]
    assert 1 <= cols <= box[0] and 1 <= rows <= box[1]
    assert not settings["fill"] or (cols, rows) == box
    assert -1e-9 <= left < right <= 1 + 1e-9 and -1e-9 <= top < bottom <= 1 + 1e-9
    if min(cols, rows) >= 10:
        assert (right - left) * picture[0] / ((bottom - top) * picture[1]) == pytest.approx(cols / rows / 2, rel=0.11)


@pytest.mark.parametrize("style", ["lines", "painted"])
def test_a_crop_and_a_zoom_are_the_picture_cut_beforehand(style):
    picture = disc(300, 800, 480)
    expected = Renderer(50, style).render(picture[120:360, 200:600]).ansi()
    assert Renderer(50, style, crop=(400, 240, 200, 120)).render(picture).ansi() == expected
    assert Renderer(50, style, zoom=2).render(picture).ansi() == expected


def test_a_crop_counts_pixels_as_they_are_shown():
    picture = np.zeros((100, 200, 3), np.uint8)
    picture[:, :100] = (200, 30, 30)
    frame = Renderer(10, "painted", mirror=True, crop=(80, 100, 120, 0)).render(picture)
    assert (frame.backgrounds == (200, 30, 30, 255)).all()


def test_a_crop_outside_the_picture_is_refused():
    with pytest.raises(AsciicamError, match=r"100x100\+150\+0 reaches outside the picture, which is 200 x 100"):
        Renderer(crop=(100, 100, 150, 0)).render(np.zeros((100, 200), np.uint8))


@pytest.mark.parametrize(
    "settings",
    [{"zoom": 0.5}, {"fill": True}, {"max_rows": 0}, {"crop": (0, 5, 0, 0)}, {"crop": "5x5"}, {"centre": (2, 0)}],
)
def test_bad_framing_is_a_value_error(settings):
    with pytest.raises(ValueError, match=next(iter(settings))):
        Renderer(**settings)


def test_trimming_drops_only_blanks():
    picture = np.pad(disc(160), ((100, 100), (100, 100), (0, 0)), "edge")
    whole, trimmed = (Renderer(80, color="none", trim=trim).render(picture).text for trim in (False, True))
    rows = [row.rstrip() for row in whole.splitlines() if row.strip()]
    margin = min(len(row) - len(row.lstrip()) for row in rows)
    assert margin and trimmed.splitlines() == [row[margin:] for row in rows]


@given(st.booleans(), st.integers(0, 200), st.floats(1, 5), st.floats(0, 1), st.integers(0, 3))
def test_flipping_keeps_the_window(mirror, left, zoom, x, flips):
    renderer = Renderer(crop=(100, 100, left, 0), mirror=mirror, zoom=zoom, centre=(x, 0.5))
    viewport = renderer.viewport
    for _ in range(flips):
        viewport = viewport.flipped()
    before, after = (each.framing(renderer, (320, 240)).window for each in (renderer.viewport, viewport))
    assert after == pytest.approx(before) and viewport.mirror == mirror ^ (flips % 2)


def test_a_viewport_that_moves_keeps_the_exposure_and_holds_no_pixel():
    picture = np.tile(np.linspace(0, 255, 320, dtype=np.uint8), (240, 1))
    dark_end = Viewport(zoom=4, centre=(0, 0.5))
    moving, fresh = Renderer(40, "shaded"), Renderer(40, "shaded")
    moving.render(picture)
    moving.render(picture, viewport=dark_end)
    fresh.render(picture, viewport=dark_end)
    assert moving.seen.mean() < 0.7 * fresh.seen.mean()

    moving, nudged = Renderer(40, "painted", zoom=2), Viewport(zoom=2, centre=(0.505, 0.5))
    moving.render(disc())
    assert moving.render(disc(), viewport=nudged).ansi() == replace(moving).render(disc(), viewport=nudged).ansi()
