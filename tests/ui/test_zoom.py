"""Zooming, panning, styles and the bars, through a pseudo-terminal."""

import math
import re
from typing import get_args

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from asciicam import Renderer
from asciicam.image import ArrayImage
from asciicam.options import StyleName
from asciicam.outputs.screen import centred
from asciicam.sources.picture.picture import StillSource
from asciicam.ui import keys
from asciicam.ui.controls import Controls
from asciicam.ui.terminal.reports import Report
from asciicam.ui.zoom import WHEEL_STEP, Zoom
from tests.support.media import frames_of, quadrants, write_clip
from tests.support.playing import player_of, started

RIGHT, DOWN, PAGE_DOWN, HOME, END = "\x1b[1;2C", "\x1b[1;2B", "\x1b[6~", "\x1b[H", "\x1b[F"


def rings(width=320, height=240):
    """No two parts look alike."""
    rng = np.random.default_rng(0)
    picture = np.full((height, width, 3), 40, np.uint8)
    for _ in range(width * height // 3000):
        centre = rng.integers(0, (width, height)).tolist()
        cv2.circle(picture, centre, int(rng.integers(10, 60)), rng.integers(90, 255, 3).tolist(), -1, cv2.LINE_AA)
    return picture


@pytest.fixture
def saved(tmp_path_factory):
    def save(picture):
        Image.fromarray(picture).save(path := tmp_path_factory.mktemp("media") / "a.png")
        return path

    return save


def shows(viewer, picture, rows=22, **settings):
    frame = Renderer(**{"cols": 80, "max_rows": rows, **settings}).render(picture)
    viewer.until(lambda: viewer.screen.display[:rows] == centred(frame, (80, rows)).text.splitlines())
    return frame


def showing(size, **viewport):
    """A player that has drawn a still picture of that size, and draws no more."""
    source = StillSource(ArrayImage(np.zeros((8, 8, 3), np.uint8), size), "still")
    with started(player_of(source, Renderer(1000, **viewport), (80, 22))) as player:
        return player


def test_the_mirror_key_shows_nothing_that_a_crop_leaves_out(terminal, saved):
    viewer = terminal(saved(rings()), "--crop", "120x200+10+20")
    shows(viewer, rings()[20:220, 10:130])
    viewer.type("f")
    shows(viewer, rings()[20:220, 10:130], mirror=True)


def test_keys_zoom_and_pan_and_a_snapshot_keeps_what_is_shown(terminal, saved, tmp_path):
    viewer = terminal(saved(rings()), "--zoom", 2, "--style", "lines")
    shows(viewer, rings(), zoom=2)
    viewer.until("zoom 2").type(RIGHT * 9 + DOWN * 9)
    shows(viewer, rings(), zoom=2, centre=(1, 1))
    viewer.type("f")
    frame = shows(viewer, rings(), zoom=2, centre=(0, 1), mirror=True)
    viewer.type("s")
    viewer.until("saved")
    assert next(tmp_path.glob("*.txt")).read_text() == frame.text
    viewer.type("f0")
    shows(viewer, rings())
    viewer.type("z")
    shows(viewer, rings(), zoom=80 / 59 + 1e-6)  # the full width
    viewer.type("z")
    viewer.until("zoom 1.9").type("Z\x1b[122;2;90u")  # also under the kitty protocol
    shows(viewer, rings())
    viewer.until(lambda: "zoom" not in viewer.text)


def test_the_mouse_zooms_and_drags_a_paused_video(terminal, tmp_path_factory):
    clip = write_clip(tmp_path_factory.mktemp("media") / "a.mp4", [rings()])
    image = frames_of(clip)[0].image
    viewer = terminal(clip, "--zoom", 2).until("end")
    viewer.type("\x1b[<0;2;2M\x1b[<32;40;12M\x1b[<32;79;22M\x1b[<0;79;22m")
    shows(viewer, image, zoom=2, centre=(0, 0))
    viewer.type("\x1b[<35;5;5M" + "\x1b[<64;1;1M" * 4)
    viewer.until("zoom 4").type("\x1b[<65;40;12M" * 20)
    shows(viewer, image)


@given(
    st.tuples(st.integers(0, 79), st.integers(0, 21)),
    st.tuples(st.floats(0, 1), st.floats(0, 1)),
    st.floats(1.5, 10),
    st.booleans(),
)
def test_what_is_under_the_pointer_stays_there(pointer, centre, zoom, mirror):
    player = showing((1600, 1200), zoom=zoom, centre=centre, mirror=mirror)

    def under_pointer():
        left, top, right, bottom = player.framing().view
        return left + (right - left) * (pointer[0] + 0.5) / 80, top + (bottom - top) * (pointer[1] + 0.5) / 22

    before = under_pointer()
    Zoom(player).step(WHEEL_STEP, pointer)
    assert player.viewport.zoom > zoom and math.dist(under_pointer(), before) < 1e-9


def test_a_strip_is_read_at_full_width(terminal, saved):
    strip = rings(250, 4000)
    viewer = terminal(saved(strip)).until("2x16").until("w full width")
    viewer.type("w")
    shows(viewer, strip, zoom=40, centre=(0.5, 0))
    viewer.type(PAGE_DOWN * 32)
    shows(viewer, strip, zoom=40, centre=(0.5, 1))
    viewer.until("100% down").until("PgDn page").type(HOME)
    viewer.until(" 0% down").type(END)
    viewer.until("100% down").type(HOME)
    shows(viewer, strip, zoom=40, centre=(0.5, 0))
    viewer.type("0" + "z" * 7)
    shows(viewer, strip, zoom=40)


def test_the_full_width_outlasts_hidden_bars_and_a_resize(terminal, saved):
    strip = rings(250, 4000)
    viewer = terminal(saved(strip)).until("2x16")
    viewer.type("wh")
    shows(viewer, strip, rows=24, zoom=80 / 3, centre=(0.5, 0))
    viewer.type("h")
    viewer.until("zoom 40").resize(100, 40)
    viewer.until("zoom 25").until("100x38").until(" 0% down").type("w")
    viewer.until("4x32")


@given(st.booleans(), st.lists(st.tuples(st.integers(40, 200), st.integers(10, 60)), min_size=1, max_size=3))
def test_a_resize_keeps_the_place_and_the_scale_or_the_full_width(full_width, areas):
    player = showing((250, 4000), zoom=150)
    zoom = Zoom(player)
    if full_width:
        zoom.toggle_full_width()
    zoom.pan(0, 3)
    top = player.framing().view.top
    for area in areas:
        with zoom.steady(keep_scale=True):
            player.area = area
        grid, _, view, _ = player.framing()
        assert grid == area and view.top == pytest.approx(top)
        assert view.right - view.left == pytest.approx(1 if full_width else area[0] / 300)


@pytest.mark.parametrize(("size", "pages"), [((74, 20), 1), ((70, 19), 1), ((67, 12), 2), ((40, 12), 4)])
def test_a_small_terminal_shows_all_of_the_help(terminal, saved, size, pages):
    viewer = terminal(saved(rings()), size=size).until("help")
    seen = ""
    for page in range(1, pages + 1):
        viewer.type("?")
        seen += (
            viewer.until(f"{page}/{pages}" if pages > 1 else "╯").until(lambda: set("╭╮╰╯") <= set(viewer.text)).text
        )
    assert all(row.legend.text in seen for row in keys.PICTURE + keys.PLAYBACK)
    viewer.type("?")
    viewer.until(lambda: "╯" not in viewer.text)


@pytest.mark.parametrize(
    ("options", "settings"),
    [
        (["--size", "40x10"], {"cols": 40, "max_rows": 10}),
        (["--fill"], {"fill": True}),
        (["--size", "30x300", "--fill", "--crop", "99x80+9+9"], {"cols": 30, "fill": True, "crop": (99, 80, 9, 9)}),
    ],
)
def test_the_framing_options(terminal, saved, options, settings):
    shows(terminal(saved(rings()), *options), rings(), **settings)


def test_hidden_bars_give_their_rows_and_messages_still_show(terminal, saved):
    viewer = terminal(saved(rings())).until("59x22")
    viewer.type("h")
    shows(viewer, rings(), rows=24)
    viewer.type("j")
    viewer.until("no subtitles").type("h")
    shows(viewer, rings())
    viewer.until("59x22").until("q quit")


def test_a_still_is_left_on_the_screen(terminal, saved):
    viewer = terminal(saved(rings()), "--zoom", 2)
    frame = shows(viewer, rings(), zoom=2, style="glow")
    assert viewer.finish() == 0 and viewer.restored
    assert viewer.output.endswith(frame.ansi().replace("\n", "\r\n").encode())


def painted_cells(viewer):
    return {(x, y) for y in range(24) for x in range(80) if viewer.screen.buffer[y][x].bg != "default"}


def test_backgrounds_stay_inside_the_picture_and_are_saved(terminal, saved, tmp_path):
    picture = {(x, y) for x in range(7, 73) for y in range(22)}
    help_text = {(x, y) for x in range(7, 73) for y in range(1, 22)}
    viewer = terminal(saved(quadrants()), "--style", "painted", "--cols", 66).until("painted")
    viewer.until(lambda: painted_cells(viewer) == picture).type("?")
    viewer.until("zoom in").until(lambda: painted_cells(viewer) == picture - help_text).type("?s")
    viewer.until(lambda: painted_cells(viewer) == picture).until("saved")
    assert "[48;2;" in next(tmp_path.glob("*.ans")).read_text()
    viewer.type("t")
    viewer.until(lambda: not painted_cells(viewer))


def test_height_and_font_apply_to_what_is_saved(terminal, saved, tmp_path):
    photo = saved(rings())
    refused = terminal(photo, "--font", photo)
    assert refused.finish(None) == 1 and b"not a TrueType" in refused.output and b"?1049h" not in refused.output
    viewer = terminal(photo, "--height", 264).until("59x22")
    viewer.type("sr")
    assert viewer.until("REC").finish() == 0
    assert [frames_of(path)[0].image.size[1] for path in tmp_path.glob("*.*[g4]")] == [264, 264]


def test_the_demo_shows_the_styles_in_turn(terminal):
    script = "from asciicam import cli, ui; import asciicam.ui.app; ui.app.TOUR_SECONDS = 0.3; cli.main()"
    viewer = terminal("--demo", "--cols", 16, script=script)
    for style in ("comic", "shaded", "painted", "lines", "glow"):
        viewer.until(f"demo  {style}")


def test_choosing_a_style_ends_the_tour():
    player = showing((64, 48))
    controls = Controls(player, print, "truecolor", Report(), fitting=True, touring=True)
    controls.continue_tour()
    controls.next_style()
    chosen = player.renderer.style
    controls.continue_tour()
    assert player.renderer.style == chosen == get_args(StyleName)[2]


def test_hints_on_white_are_neither_pale_nor_dim(terminal, saved):
    viewer = terminal(saved(rings()), "--background", "light", "--color", "none").until("59x22")
    viewer.type("?j")
    viewer.until("zoom in").until("no subtitles")
    assert re.search(rb"[\[;]34[;m]", viewer.output) and not re.search(rb"[\[;](2|33|36)[;m](?!\d+H)", viewer.output)
