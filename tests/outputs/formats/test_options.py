"""Backgrounds, sizes, fonts and rates, in every format that has them."""

import json
import os
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import av
import cv2
import numpy as np
import pyte
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from asciicam import AsciicamError, Renderer, TextFrame, Video, save
from asciicam.convert.timeline import Excerpt, timeline
from asciicam.outputs.files import saving
from asciicam.outputs.formats import FORMATS
from asciicam.outputs.raster import raster
from asciicam.outputs.raster.fonts import BUNDLED_FONT
from asciicam.sources.source import Frame, from_time
from tests import ROOT
from tests.support.drawn import PIXEL_FORMATS, lettered, pictures_in, random_frame, written
from tests.support.media import asciicam, frames_of
from tests.support.scripted import IMAGE, OnePicture, Scripted

OTHER_FONT = ROOT / "trainer/data/monospace/ibm-plex-mono.woff"
MOVING = [suffix for suffix, format in FORMATS.items() if format.moving]


def cell_means(pixels, frame):
    return cv2.resize(pixels.astype(np.float32), frame.size, interpolation=cv2.INTER_AREA)


@pytest.mark.parametrize("depth", ["truecolor", "256", "16"])
@pytest.mark.parametrize("suffix", [*PIXEL_FORMATS, ".svg"])
def test_backgrounds_are_drawn(tmp_path, suffix, depth):
    frames = [random_frame(seed, 12, 4, depth=depth, background="light") for seed in range(2)]
    frames = [replace(frame, glyphs=np.full_like(frame.glyphs, 32)) for frame in frames][-1 - (suffix in MOVING) :]
    picture = pictures_in(written(tmp_path / f"a{suffix}", frames))[-1]
    wanted = frames[-1].shown_backgrounds()[..., :3].copy()
    wanted[0] = 255
    height, width = np.array(picture.shape[:2]) // (4, 12)
    errors = abs(picture[height // 2 :: height, width // 2 :: width] - wanted)
    assert errors.max() == 0 if suffix in (".png", ".svg") else errors.mean() < 6


@pytest.mark.parametrize("suffix", [".txt", ".ans", ".cast"])
def test_backgrounds_reach_a_terminal(tmp_path, suffix):
    frames = [random_frame(0), random_frame(1)][suffix == ".txt" :]
    text = written(tmp_path / f"a{suffix}", frames).read_text()
    if suffix == ".cast":
        text = "".join(json.loads(line)[2] for line in text.splitlines()[1:])
    pyte.Stream(screen := pyte.Screen(30, 8)).feed(text.replace("\n", "\r\n"))
    wanted = [[bytes(cell[:3]).hex() if cell[3] else "default" for cell in row] for row in frames[-1].backgrounds]
    assert [[screen.buffer[y][x].bg for x in range(25)] for y in range(6)] == [[*row, "default"] for row in wanted]


@given(st.integers(1, 60), st.integers(1, 40), st.floats(0.5, 4), st.integers(1, 150), st.integers(1, 150))
def test_any_frame_is_drawn_at_exactly_any_size(cols, rows, aspect, half_width, half_height):
    frame = random_frame(0, cols, rows, cell_aspect=aspect, caption="A caption, of a few words")
    width, height = size = 2 * half_width, 2 * half_height
    assert raster.rgb(frame, size).shape == (height, width, 3)
    assert raster.rgba(frame, size).shape == (height, width, 4)
    assert raster.yuv420p(frame, size).shape == (height * 3 // 2, width)


def test_pixels_are_ink_over_ground_in_rgb_and_in_yuv():
    frame = random_frame(0)
    ink = raster.coverage(frame, (10, 20))[..., None] / 255
    inks, grounds = (raster.enlarged(cells[..., :3], (10, 20)) for cells in (frame.colours, frame.backgrounds))
    pixels = raster.rasterise(frame, (10, 20))
    assert abs(pixels - (ink * inks + (1 - ink) * grounds)).max() <= 1
    luma = cv2.cvtColor(pixels, cv2.COLOR_RGB2YUV_I420)[:120]
    assert cv2.absdiff(raster.yuv420p(frame, (240, 120), matrix=raster.BT601)[:120], luma).max() <= 2


def test_a_side_that_is_odd_is_padded_for_video_and_stays_sharp():
    frame = random_frame(0, 5, 3, cell_aspect=2.1)
    luma = cv2.cvtColor(raster.rasterise(frame, (10, 21)), cv2.COLOR_RGB2YCrCb)[..., 0] * (219 / 255) + 16
    assert abs(raster.yuv420p(frame, (50, 64), matrix=raster.BT601)[:63] - luma).max() <= 2


@pytest.mark.parametrize("height", [50, 334])
@pytest.mark.parametrize("suffix", [*PIXEL_FORMATS, ".svg"])
def test_the_picture_fills_exactly_the_height_asked_for(tmp_path, suffix, height):
    frame = random_frame(0)
    [picture] = pictures_in(written(tmp_path / f"a{suffix}", [frame], height=height))
    assert picture.shape[:2] == (height, 2 * height)
    assert abs(cell_means(picture, frame) - cell_means(raster.rasterise(frame, (10, 20)), frame)).mean() < 16


@pytest.mark.parametrize("height", [None, 97])
def test_a_transparent_png_has_no_dark_fringes(tmp_path, height):
    frame = lettered("_W /", "@ #_")
    inks = (frame.glyphs != 32)[..., None] * np.uint8([250, 200, 40])
    backgrounds = np.zeros((2, 4, 4), np.uint8)
    backgrounds[1, 3] = 250, 200, 40, 255
    frame = replace(frame, colours=inks, backgrounds=backgrounds)
    with Image.open(written(tmp_path / "a.png", [frame], transparent=True, height=height)) as picture:
        pixels = np.array(picture, int)
    alpha = pixels[..., 3:]
    assert (alpha[0, 0], alpha[-5, -5]) == (0, 255) and len(np.unique(alpha)) > 20
    assert abs(pixels[alpha[..., 0] > 32][:, :3] - (250, 200, 40)).max() < 8
    assert abs(pixels[..., :3] * alpha / 255 - raster.rgb(frame, picture.size)).max() < 4


def test_an_svg_is_text_and_nothing_else(tmp_path):
    frame = lettered("  <script> & ]]>", "a  href='x'     ", caption="<b>\x1b é 日")
    with saving(path := tmp_path / "a.svg", "<i>\0") as writer:
        writer.add_frame(frame)
    elements = list(ElementTree.parse(path).iter())
    assert {element.tag.split("}")[1] for element in elements} == {
        "svg",
        "title",
        "style",
        "g",
        "rect",
        "text",
        "tspan",
    }
    texts = ["".join(element.itertext()) for element in elements if element.tag.endswith("}text")]
    assert texts == ["  <script> & ]]>", "a  href='x'", "<b>  é 日"] and b"url(" not in path.read_bytes()
    assert "<rect" not in written(path, [lettered("a")], transparent=True).read_text()


@pytest.mark.parametrize("suffix", [*PIXEL_FORMATS, ".svg", ".html"])
def test_a_font_is_used(clip, tmp_path, suffix):
    for name, font in [("a", None), ("b", OTHER_FONT)]:
        save(clip, tmp_path / f"{name}{suffix}", Renderer(20), frames=1, font=font)
    assert (tmp_path / f"a{suffix}").read_bytes() != (tmp_path / f"b{suffix}").read_bytes()


def test_a_bad_font_is_named_before_anything_is_written(clip, tmp_path):
    import matplotlib

    fonts = Path(matplotlib.get_data_path(), "fonts/ttf")
    (cut := tmp_path / "cut.ttf").write_bytes(BUNDLED_FONT.read_bytes()[:500])
    for font, words in [
        ("DejaVuSansMono.ttf", "No such file"),
        (cut, "not a TrueType"),
        (fonts / "DejaVuSans.ttf", "not a monospace"),
        (fonts / "STIXSizOneSymReg.ttf", "lacks"),
    ]:
        with pytest.raises(AsciicamError, match=words):
            save(clip, tmp_path / "a.png", font=font)
    assert list(tmp_path.iterdir()) == [cut]


@pytest.mark.parametrize(
    ("suffix", "options", "words"),
    [
        (".png", {"fps": 12}, "fps does not apply to .png"),
        (".txt", {"height": 100}, "height does not apply"),
        (".cast", {"font": OTHER_FONT}, "font does not apply"),
        (".gif", {"transparent": True}, "only to .svg .png"),
        (".gif", {"fps": 60}, "at most 50"),
        (".mp4", {"height": 101}, "even"),
        *[(".mp4", {"fps": fps}, "fps must be") for fps in (0, -1, float("nan"), "12")],
        *[(".png", {"height": height}, "height must be") for height in (0, 99.5, 10**6, "720")],
    ],
)
def test_an_option_that_cannot_apply_is_refused(tmp_path, suffix, options, words):
    with pytest.raises(ValueError, match=words):
        save("never opened", tmp_path / f"a{suffix}", **options)


def test_a_height_that_makes_too_wide_a_picture_is_refused(tmp_path):
    with pytest.raises(AsciicamError, match="smaller --height"):
        written(tmp_path / "a.png", [lettered("x" * 1000)], height=1000)
    assert not list(tmp_path.iterdir())


@given(st.lists(st.integers(5, 400), min_size=1, max_size=20), st.sampled_from([1, 7.5, 12, 25, 60]))
def test_a_constant_rate_shows_the_frame_of_each_tick_and_draws_no_other(milliseconds, fps):
    times = np.cumsum([0, *milliseconds]) / 1000
    source = Scripted()
    frames = [Frame(index, time, times[index + 1] - time) for index, time in enumerate(times[:-1])]
    source.read = lambda start, _: from_time(frames, start)
    *shots, end = timeline(source, Excerpt(fps=fps), False)
    assert end.time == pytest.approx(times[-1])
    assert [shot.time for shot in shots] == pytest.approx(np.arange(len(shots)) / fps)
    assert shots[-1].time < times[-1] <= shots[-1].time + 1 / fps + 0.0011
    assert all(times[shot.image] - 0.0011 <= shot.time < times[shot.image + 1] for shot in shots)
    assert [shot.image for shot in shots if not shot.repeat] == sorted({shot.image for shot in shots})


def test_times_that_were_rounded_lose_no_frame():
    source = Scripted()
    source.read = lambda *_: (Frame(index, round(index / 30, 3), 0.033) for index in range(90))
    *shots, _ = timeline(source, Excerpt(fps=30), False)
    assert [shot.image for shot in shots] == list(range(90))


@pytest.mark.parametrize("fps", [10, 40])
@pytest.mark.parametrize("suffix", [".gif", ".webp", ".mp4", ".webm"])
def test_a_clip_has_the_rate_and_length_asked_for(clip, tmp_path, suffix, fps):
    save(clip, path := tmp_path / f"a{suffix}", Renderer(12), start=1.5, end=2.5, loop=True, fps=fps)
    frames = frames_of(path, notify=pytest.fail)
    assert [frame.time for frame in frames] == pytest.approx(np.arange(fps) / fps, abs=0.006)
    assert frames[-1].time + frames[-1].duration == pytest.approx(1, abs=0.006)


@pytest.mark.parametrize("suffix", [".mp4", ".webm"])
def test_sound_stays_in_step_at_another_rate(beeps, tmp_path, suffix):
    save(beeps, path := tmp_path / f"a{suffix}", Renderer(12, "painted"), start=1.2, end=3, fps=50)
    with av.open(path) as movie:
        blocks = list(movie.decode(audio=0))
    samples = np.hstack([block.to_ndarray()[0] for block in blocks])
    beep = blocks[0].time + np.argmax(abs(samples) > 0.2) / 48000
    flash = np.argmax([picture.mean() > 100 for picture in pictures_in(path)]) / 50
    assert (beep, flash, len(samples) / 48000) == pytest.approx((0.28, 0.28, 1.8), abs=0.022)


@pytest.mark.parametrize("end", [None, 12.5])
def test_a_picture_held_under_long_sound_keeps_the_rate(tmp_path, end):
    save(Video(OnePicture(25, stored_last=False)), path := tmp_path / "a.mp4", Renderer(8), fps=2, end=end)
    assert [frame.time for frame in frames_of(path)] == pytest.approx(np.arange(0, end or 25, 0.5))


@pytest.mark.parametrize("suffix", [".mp4", ".webm"])
def test_a_movie_keeps_uneven_times_and_a_long_last_frame(tmp_path, suffix):
    source = Scripted()
    source.read = lambda *_: (Frame(IMAGE, time, 0.04 if time < 1 else 3) for time in (0, 0.04, 0.05, 1.5))
    save(Video(source), path := tmp_path / f"a{suffix}", Renderer(8))
    frames = frames_of(path, notify=pytest.fail)
    assert [*(frame.time for frame in frames), frames[-1].duration] == pytest.approx([0, 0.04, 0.05, 1.5, 3])


@pytest.mark.parametrize("rows", [30, 71])
def test_a_gif_of_busy_footage_stays_within_its_bytes(tmp_path, rows):
    cols = 80
    random = np.random.default_rng(0)

    def busy(seed):
        frame = random_frame(seed, cols, rows)
        tones = cv2.resize(random.integers(60, 190, (8, 20, 3), np.uint8), (cols, rows))
        inks = (tones + random.normal(0, 50, (rows, cols, 1))).clip(0, 255).astype(np.uint8)
        return replace(frame, colours=inks, backgrounds=cv2.cvtColor(tones, cv2.COLOR_RGB2RGBA))

    frames = [busy(seed) for seed in range(120)]
    path = written(tmp_path / "a.gif", frames)
    assert path.stat().st_size < 10_000_000
    last, wanted = pictures_in(path)[-1], raster.rasterise(frames[-1], (8, 16))
    assert abs(cell_means(last, frames[-1]) - cell_means(wanted, frames[-1])).mean() < 12


def test_a_webp_holds_no_frames_back(tmp_path):
    frame = random_frame(0)
    with saving(tmp_path / "a.webp", "title") as writer:
        writer.add_frame(frame)
        tracemalloc.start()
        for index in range(1, 60):
            writer.add_frame(frame, index)
        held, _ = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert len(pictures_in(draft := tmp_path / "a.partial.webp")) == 59 and held < draft.stat().st_size / 5


@pytest.mark.parametrize("suffix", MOVING)
def test_frames_prepared_on_other_threads_give_the_same_bytes(tmp_path, suffix):
    frames = [random_frame(seed, caption="é" * (seed // 3)) for seed in range(12)]
    with saving(path := tmp_path / f"a{suffix}", "title") as writer, ThreadPoolExecutor(4) as pool:
        writer.frame_seconds = 0.1
        writer.add_frame(frames[0], 0.0, 0.1)
        payloads = list(pool.map(writer.prepare, frames[::-1]))[::-1]
        for index in range(1, 12):
            writer.add_frame(frames[index], index * 0.1, 0.1, payloads[index])
    assert path.read_bytes() == written(tmp_path / f"b{suffix}", frames).read_bytes()


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity") or os.cpu_count() < 2, reason="needs a choice of cores")
@pytest.mark.parametrize("suffix", [".mp4", ".webm"])
def test_a_movie_is_the_same_bytes_on_one_core(clip, tmp_path, suffix):
    one_core = {"preexec_fn": lambda: os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])}
    for name, options in [("a", {}), ("b", one_core)]:
        asciicam(clip, "--cols", 60, "--frames", 12, "-o", tmp_path / f"{name}{suffix}", **options)
    assert (tmp_path / f"a{suffix}").read_bytes() == (tmp_path / f"b{suffix}").read_bytes()


@pytest.mark.parametrize("suffix", [*PIXEL_FORMATS, ".svg"])
@pytest.mark.parametrize("height", [None, 250])
def test_shapes_are_drawn_without_a_font_or_seams(tmp_path, suffix, height):
    glyphs = np.array([list(map(ord, row)) for row in ("▄▄▄▄⣿ ", "████  ", "▛▀▀▜  ")], np.uint32)
    [picture] = pictures_in(written((tmp_path / "a").with_suffix(suffix), [TextFrame(glyphs)], height=height))
    cells = cv2.resize(picture.astype(np.uint8), (60, 60), interpolation=cv2.INTER_AREA)[..., 1]
    assert cells[12:48, 2:38].min() > 215 and cells[:8, :38].max() < 20 and cells[52:, 7:33].max() < 20
    assert 50 < cells[:20, 40:50].mean() < 120
