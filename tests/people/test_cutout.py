from typing import get_args

import cv2
import numpy as np
import pytest
from PIL import Image

import asciicam
from asciicam import AsciicamError, Renderer
from asciicam.convert import pool
from asciicam.errors import NoNetworks
from asciicam.options import StyleName
from asciicam.people.nets import Nets
from tests.support import media
from tests.support.person import figure, film, marks, noisy, person, room

pytestmark = pytest.mark.usefixtures("networks")


def cells_of(pixels, frame):
    return cv2.resize(pixels, frame.size, interpolation=cv2.INTER_AREA)


def strays(frame, pixels):
    """Marks more than two cells from those pixels."""
    return np.count_nonzero(marks(frame) & (cv2.dilate(cells_of(pixels, frame), np.ones((5, 5))) == 0))


@pytest.mark.parametrize("unicode", [False, True])
@pytest.mark.parametrize("style", get_args(StyleName))
def test_the_person_is_drawn_and_nothing_else(style, unicode):
    frame = Renderer(80, style=style, unicode=unicode, cutout=True).render(person())
    assert marks(frame).sum() > 60 and not strays(frame, figure())


@pytest.mark.parametrize("settings", [{"mirror": True}, {"crop": (480, 400, 40, 60)}, {"zoom": 1.5}, {"spaced": True}])
def test_the_mask_lies_on_the_person_in_any_view(settings):
    frame = Renderer(80, style="painted", cutout=True, **settings).render(person(250))
    shape = Renderer(80, style="painted", **settings).render(np.dstack([room(), figure(250)]))
    assert marks(frame).sum() > 0.7 * marks(shape).sum()
    assert not strays(frame, marks(shape).astype(np.uint8))


@pytest.mark.parametrize("style", get_args(StyleName))
def test_the_first_frame_after_someone_has_gone_is_blank(style):
    renderer = Renderer(80, style=style, cutout=True)
    shown = [marks(renderer.render(frame)).any() for frame in film([room(), person(), person(), room(), room()])]
    assert shown == [False, True, True, False, False]


def test_a_cutout_of_nobody_says_so(tmp_path):
    notices = []
    asciicam.save([room(), person()], tmp_path / "a.txt", Renderer(cutout=True), notify=notices.append)
    assert not notices
    asciicam.save([room(), room()], tmp_path / "b.txt", Renderer(cutout=True), notify=notices.append)
    assert len(notices) == 1 and notices[0].startswith("nobody was found")


def test_no_mask_outlasts_a_jump_or_a_change_of_size():
    renderer = Renderer(80, style="painted", cutout=True)
    renderer.render(person(200))
    assert not strays(renderer.render(person(450)), figure(450))
    assert not strays(renderer.render(cv2.resize(person(200), (960, 720))), figure(200))


def test_a_patch_away_from_the_person_is_dropped(monkeypatch):
    segment = Nets.segment
    monkeypatch.setattr(Nets, "segment", lambda *given: cv2.circle(segment(*given), (225, 25), 14, 1, cv2.FILLED))
    assert not strays(Renderer(80, style="painted", cutout=True).render(person()), figure())


def test_a_network_that_fails_draws_nothing(monkeypatch):
    def fail(*_):
        raise NoNetworks("broken")

    renderer = Renderer(80, cutout=True)
    renderer.render(person())
    with monkeypatch.context() as patched, pytest.raises(AsciicamError):
        patched.setattr(Nets, "segment", fail)
        renderer.render(room())
    assert not marks(renderer.render(room())).any()


@pytest.mark.parametrize("style", ["lines", "glow"])
def test_a_still_noisy_person_is_steady(style):
    renderer = Renderer(80, style=style, max_rows=22, follow=True, cutout=True)
    glyphs = np.array([renderer.render(frame).glyphs for frame in film(noisy(person(), 20))])
    assert (glyphs[6:] != glyphs[5:-1]).mean() < 0.005


def test_a_saved_picture_is_transparent_unless_that_is_refused(tmp_path):
    Image.fromarray(person()).save(photo := tmp_path / "photo.png")
    for name, *options in [("clear.png",), ("solid.png", "--no-transparent"), ("solid.gif",)]:
        assert media.asciicam(photo, "--cutout", "-o", tmp_path / name, *options).returncode == 0
    alpha = np.array(Image.open(tmp_path / "clear.png"))[..., 3]
    assert not alpha[:40].any() and alpha[len(alpha) // 2, alpha.shape[1] // 2] == 255
    assert Image.open(tmp_path / "solid.png").mode == "RGB"


def test_a_conversion_is_the_same_on_any_number_of_cores(tmp_path, monkeypatch):
    clip = media.write_clip(tmp_path / "walk.mp4", [person(200 + 12 * step) for step in range(20)])
    for cores in (1, 4):
        monkeypatch.setattr(pool, "cores", lambda cores=cores: cores)
        asciicam.save(clip, tmp_path / f"{cores}.ans", Renderer(160, style="glow", follow=True, cutout=True))
    assert (tmp_path / "1.ans").read_bytes() == (tmp_path / "4.ans").read_bytes()
