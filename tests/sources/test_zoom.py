"""A window shows the right part of every kind of picture, with all the detail that there is."""

import base64
import io
import itertools
import subprocess
import sys

import av
import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from asciicam import AsciicamError
from asciicam.image import ArrayImage, Window
from asciicam.render import pillow
from asciicam.sources.picture import photo
from asciicam.sources.video.scaling import Orientation, VideoImage
from tests.support.media import frames_of, quadrants

ORIENTATIONS = [Orientation(*turns) for turns in itertools.product([False, True], repeat=3)]
SMOOTH = cv2.resize(np.random.default_rng(0).integers(40, 216, (8, 12, 3), np.uint8), (96, 72))
SHARES = st.floats(0, 0.75)


def stripes(width, height):
    """One pixel wide, so that any reduction makes them grey."""
    return np.tile(np.uint8([[0, 255]]), (height, width // 2))


@pytest.mark.parametrize("pixel_format", ["yuv420p", "yuv420p10le", "yuv422p", "yuva420p", "rgb24", "nv12"])
@given(st.sampled_from(ORIENTATIONS), SHARES, SHARES, st.floats(0.1, 0.25))
def test_a_videos_window_is_that_of_its_upright_picture(pixel_format, orientation, left, top, side):
    frame = av.VideoFrame.from_ndarray(SMOOTH, "rgb24").reformat(format=pixel_format)
    window = Window(left, top, left + side, top + side)
    got = VideoImage(frame, orientation, 1).planes((24, 32), (6, 8), window)
    wanted = ArrayImage(orientation.apply(SMOOTH)).planes((24, 32), (6, 8), window)
    assert np.abs(got.luma - wanted.luma.astype(int)).max() <= 4
    assert np.abs(got.colours - wanted.colours.astype(int)).mean() < 6  # subsampling alone costs up to 5


@pytest.mark.parametrize("left", [40, 41, 42, 43])
def test_colour_stays_on_its_edge_wherever_the_window_begins(left):
    planes = np.full((108, 96), 128, np.uint8)
    planes[90:].reshape(36, 48)[:, 24:] = 228  # more red from x = 48
    image = VideoImage(av.VideoFrame.from_ndarray(planes, "yuv420p"), Orientation(), 1)
    greens = image.planes((48, 8), (24, 2), Window(left / 96, 0, (left + 12) / 96, 0.1)).colours[0, :, 1].astype(int)
    assert np.argmax(greens < (greens[0] + greens[-1]) / 2) == 2 * (48 - left)


@pytest.mark.parametrize("suffix", [".jpg", ".png"])
def test_a_huge_picture_gives_every_pixel_to_a_zoom(tmp_path, monkeypatch, suffix):
    monkeypatch.setattr(pillow, "ENOUGH_PIXELS", 100)
    path = (tmp_path / "a").with_suffix(suffix)
    Image.fromarray(stripes(800, 400)).save(path, quality=95)
    [frame] = frames_of(path)
    path.unlink()
    assert np.ptp(frame.image.planes((100, 50), None).luma) < 20
    assert np.ptp(frame.image.planes((80, 40), None, Window(0.5, 0.5, 0.6, 0.6)).luma) > 220


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_jpeg_is_decoded_once_at_the_smallest_scale_that_serves(tmp_path, monkeypatch, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    Image.fromarray(quadrants(1601, 1203)).save(tmp_path / "a.jpg", exif=exif)
    decoded = []
    read_still = photo.read_still
    monkeypatch.setattr(photo, "read_still", lambda *given: decoded.append(read_still(*given)) or decoded[-1])
    [frame] = frames_of(tmp_path / "a.jpg")
    assert not decoded
    with Image.open(tmp_path / "a.jpg") as picture:
        whole = pillow.from_pillow(picture)
    assert frame.image.size == whole.size
    for window in (Window(0, 0, 1, 1), Window(0, 0, 1, 1), Window(0.3, 0.4, 0.6, 0.7)):
        got, wanted = (image.planes((140, 140), (7, 7), window).colours for image in (frame.image, whole))
        assert np.abs(got - wanted.astype(int)).mean() < 3
    assert [max(image.pixels.shape) for image in decoded] == [201, 801]


def test_a_jpeg_whose_damage_shows_only_in_decoding_is_still_named(tmp_path):
    file = io.BytesIO()
    Image.fromarray(quadrants()).save(file, "JPEG")
    data = bytearray(file.getvalue())
    table = data.index(b"\xff\xc4")
    data[table + 5 : table + 21] = b"\xff" * 16
    (tmp_path / "a.jpg").write_bytes(data)
    with pytest.raises(AsciicamError, match=r"a\.jpg is damaged"):
        frames_of(tmp_path / "a.jpg")[0].image.planes((8, 8), None)


@pytest.mark.parametrize("extent", ['viewBox="0 0 2000 1000"', 'width="2000" height="1000"'])
def test_an_svg_is_drawn_again_for_a_zoom(tmp_path, extent):
    fine = '<path d="M1000.25 0V1000M1000.75 0V1000" stroke="white" stroke-width="0.25"/>'
    (tmp_path / "a.svg").write_text(f'<svg {extent}><rect width="100%" height="100%"/>{fine}</svg>')
    [frame] = frames_of(tmp_path / "a.svg")
    luma = frame.image.planes((16, 80), (2, 2), Window(0.5, 0.5, 0.5005, 0.501)).luma
    assert (luma[40] > 128).tolist() == ([False] * 2 + [True] * 4 + [False] * 2) * 2


def test_a_zoomed_svg_keeps_its_text_and_its_pictures(tmp_path):
    file = io.BytesIO()
    Image.new("RGB", (2, 2), "red").save(file, "PNG")
    link = "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()
    parts = f'<image width="9" height="9" href="{link}"/><text x="10" y="8" font-size="9" fill="white">H</text>'
    (tmp_path / "a.svg").write_text(f'<svg viewBox="0 0 200 100">{parts}</svg>')
    [frame] = frames_of(tmp_path / "a.svg")
    window = Window(0, 0, 0.1, 0.1)
    sharp, plain = (frame.image.planes(size, (20, 10), window) for size in ((400, 200), (200, 100)))
    assert sharp.alpha[:, 200:].any() and np.abs(sharp.alpha[::2, ::2] - plain.alpha.astype(int)).mean() < 6
    assert sharp.colours[4, 4].tolist() == [255, 0, 0]


@pytest.mark.parametrize("name", ["a.jpg", "a.png"])
def test_a_plain_picture_loads_no_library_that_it_does_not_need(tmp_path, name):
    Image.fromarray(quadrants()).save(tmp_path / name)
    draw = "import asciicam as a; a.Renderer().render(next(iter(a.open(sys.argv[1]))))"
    script = f"import sys; before = set(sys.modules); {draw}; print(*set(sys.modules) - before)"
    done = subprocess.run([sys.executable, "-c", script, tmp_path / name], check=True, capture_output=True, text=True)
    assert not {"av", "requests", "pillow_heif", "resvg_py", "ssl", "yt_dlp", "textual"} & set(done.stdout.split())
