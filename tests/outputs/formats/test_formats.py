import base64
import json
import math
import os
import re
import shutil
import subprocess
import zlib

import av
import cv2
import numpy as np
import pyte
import pytest
from PIL import Image, ImageSequence

from asciicam import AsciicamError, Renderer, Video, save
from asciicam.outputs.files import saving
from asciicam.outputs.formats import FORMATS
from asciicam.outputs.formats.mp4 import Mp4Writer
from asciicam.outputs.raster.raster import rasterise
from asciicam.sources.source import Frame
from tests.support.media import asciicam, disc, fails_with, frames_of, quadrants, write_clip
from tests.support.scripted import IMAGE, OnePicture, Scripted
from tests.support.systems import WINDOWS, posix_only


def saved(source, path, *options):
    done = asciicam(source, "--cols", 40, "--style", "lines", "-o", path, *options)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    return path


@pytest.fixture(scope="module")
def expected(clip):
    renderer = Renderer(40)
    return [renderer.render(frame.image) for frame in frames_of(clip)]


def emulated(text, rows):
    screen = pyte.Screen(40, rows)
    pyte.Stream(screen).feed(text.replace("\n", "\r\n"))
    return screen.display[:15]


def test_txt_is_what_a_pipe_gets(clip, tmp_path):
    assert saved(clip, tmp_path / "a.TXT").read_bytes().decode() == asciicam(clip, "--cols", 40).stdout


def test_ans_ends_on_the_last_frame(clip, tmp_path, expected):
    assert emulated(saved(clip, tmp_path / "a.ans").read_text(), 24) == expected[-1].text.splitlines()


def test_cast_replays_with_the_sources_timing(clip, tmp_path, expected):
    header, *events = map(json.loads, saved(clip, tmp_path / "a.cast").read_text().splitlines())
    assert (header["version"], header["width"], header["height"]) == (2, 40, 15)
    assert [event[0] for event in events] == pytest.approx(np.arange(51) / 25)
    assert emulated("".join(event[2] for event in events), 15) == expected[-1].text.splitlines()


def test_html_holds_every_frame_and_keeps_a_name_as_text(clip, tmp_path, expected):
    name, title = ("&lt; $font", "&amp;lt; $font") if WINDOWS else ("<img src=x> $font", "&lt;img src=x&gt; $font")
    page = saved(shutil.copy(clip, tmp_path / name), tmp_path / "a.html").read_text()
    assert f"<title>{title}</title>" in page and "http" not in page
    changes = [zlib.decompress(base64.b64decode(packed)) for packed in re.findall(r',40,15,\d,"(.*)",""\]', page)]
    glyphs = np.cumsum([np.frombuffer(change, np.uint8)[:600] for change in changes], axis=0, dtype=np.uint8)
    assert np.array_equal(glyphs, [frame.glyphs.ravel() for frame in expected])


def test_png_is_the_first_frame(clip, tmp_path, expected):
    assert np.array_equal(Image.open(saved(clip, tmp_path / "a.png")), rasterise(expected[0], (10, 20)))


def test_gif_ends_on_the_last_frame_in_the_same_time(clip, tmp_path, expected):
    frames = [
        (f.info["duration"], f.convert("RGB"))
        for f in ImageSequence.Iterator(Image.open(saved(clip, tmp_path / "a.gif")))
    ]
    assert sum(duration for duration, _ in frames) == 2000
    assert abs(np.array(frames[-1][1], int) - rasterise(expected[-1], (7, 14))).max() < 80


def test_mp4_keeps_uneven_frame_times_and_plays_anywhere(tmp_path):
    times = [0, 0.04, 0.05, 1.5, 1.54]
    path = saved(write_clip(tmp_path / "in.mkv", [disc(100 + 9 * n) for n in range(5)], times), tmp_path / "a.mp4")
    assert [frame.time for frame in frames_of(path)] == pytest.approx(times)
    with av.open(path) as result:
        assert (result.streams.video[0].name, result.streams.video[0].cctx.pix_fmt) == ("h264", "yuv420p")
    assert path.read_bytes().index(b"moov") < path.read_bytes().index(b"mdat")


def test_mp4_has_the_sound_in_step(beeps, tmp_path):
    with av.open(saved(beeps, tmp_path / "a.mp4", "--start", 1.2)) as result:
        samples = np.hstack([frame.to_ndarray()[0] for frame in result.decode(audio=0)])
    assert np.argmax(abs(samples) > 0.2) / 48000 == pytest.approx(1.48 - 1.2, abs=0.025)
    with av.open(saved(beeps, tmp_path / "b.mp4", "--mute")) as result:
        assert not result.streams.audio


def test_a_file_is_replaced_only_with_force_and_the_input_never(clip, tmp_path):
    (earlier := tmp_path / "a.txt").write_text("precious")
    fails_with(asciicam(clip, "-o", earlier), "--force")
    assert earlier.read_text() == "precious" != saved(clip, earlier, "--force").read_text()
    (os.link if WINDOWS else os.symlink)(clip, link := tmp_path / "link.mp4")
    fails_with(asciicam(clip, "-o", link, "--force"), "is the input")
    fails_with(asciicam(clip, "-o", tmp_path / "no/such.gif"), "cannot write", "such.gif")


def test_a_long_job_shows_a_progress_bar(terminal):
    assert (
        terminal("--demo", "--loop", "--frames", 10**6, "-o", "[red].gif").until("Saving [red].gif").finish("\x03")
        == 130
    )


def test_the_progress_bar_fits_a_narrow_terminal_when_the_input_is_no_terminal(terminal):
    shell = terminal("--demo", "--loop", "--frames", 10**6, "-o", "a.gif", size=(50, 10), stdin=subprocess.DEVNULL)
    shell.until(lambda: shell.output.count(b"Saving") > 2)
    assert shell.text.count("Saving") == 1


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_writer_completes_its_file_when_its_block_ends(tmp_path, suffix, expected):
    with saving(path := tmp_path / f"a{suffix}", "title") as writer:
        writer.add_frame(expected[0], 0, 0.5)
    if suffix in (".png", ".gif", ".webp", ".mp4", ".webm", ".svg"):
        assert len(frames_of(path, notify=pytest.fail)) == 1
    else:
        assert path.read_text().endswith({".html": "</html>\n", ".cast": '[?25h"]\n'}.get(suffix, expected[0].ansi()))


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_writer_that_got_no_frame_replaces_nothing(tmp_path, suffix):
    (earlier := tmp_path / f"a{suffix}").write_text("precious")
    with pytest.raises(AsciicamError, match="no frame"), saving(earlier, "title", force=True):
        pass
    assert [path.read_text() for path in tmp_path.iterdir()] == ["precious"]


def quadrant_means(pixels):
    return cv2.resize(pixels.astype(np.float32), (2, 2), interpolation=cv2.INTER_AREA).reshape(4, 3)


def probe(path):
    with av.open(path) as result:
        level = result.streams.video[0].codec_context.extradata[3]  # times ten
        return next(result.decode(video=0)), level


@pytest.mark.parametrize("background", ["dark", "light"])
def test_mp4_is_tagged_bt709_and_encoded_so(tmp_path, background):
    frame = Renderer(40, style="shaded", background=background).render(quadrants())
    with saving(path := tmp_path / "a.mp4", "title") as writer:
        writer.add_frame(frame, 0, 1)
    picture, _ = probe(path)
    assert (picture.colorspace, picture.color_primaries, picture.color_trc, picture.color_range) == (1, 1, 1, 1)

    # Each quadrant's average, decoded by the standard's own formulas.
    planes = picture.to_ndarray(format="yuv444p").transpose(1, 2, 0)
    luma, blue, red = ((quadrant_means(planes) - (16, 128, 128)) / (219, 224, 224)).T
    decoded = 255 * np.transpose([luma + 1.5748 * red, luma - 0.1873 * blue - 0.4681 * red, luma + 1.8556 * blue])
    assert abs(decoded - quadrant_means(rasterise(frame, (10, 20)))).max() < 2


@pytest.mark.parametrize(("cols", "rate"), [(400, 25), (400, 60), (200, 240)])
def test_mp4_stays_within_level_5_1(tmp_path, cols, rate):
    source = Scripted()
    source.read = lambda *_: (Frame(IMAGE, index / rate, 1 / rate) for index in range(2))
    save(Video(source), path := tmp_path / "a.mp4", Renderer(cols, style="shaded"), start=0.9 / rate)
    picture, level = probe(path)
    macroblocks = math.ceil(picture.width / 16) * math.ceil(picture.height / 16)
    assert level <= 51 and 589_824 / 2 < macroblocks * max(rate, 30) <= 589_824


@posix_only("symbolic links")
def test_a_loop_of_links_is_one_line(clip, tmp_path):
    (tmp_path / "a.txt").symlink_to("b.txt")
    (tmp_path / "b.txt").symlink_to("a.txt")
    for name in ("a.txt", "a.txt/c.mp4"):
        fails_with(asciicam(clip, "-o", tmp_path / name, "--force"), "cannot write", "symbolic links")


@pytest.mark.parametrize("stored_last", [False, True])
@pytest.mark.parametrize(("options", "seconds"), [({}, 60), ({"end": 15.5}, 15.5), ({"end": 70, "loop": True}, 70)])
def test_long_sound_under_one_picture_is_written_as_it_comes(tmp_path, monkeypatch, stored_last, options, seconds):
    source, waiting, add_sound = OnePicture(60, stored_last), [], Mp4Writer.add_sound

    def watched(writer, sound):
        waiting.append(source.heard - sound.time)
        add_sound(writer, sound)

    monkeypatch.setattr(Mp4Writer, "add_sound", watched)
    save(Video(source), path := tmp_path / "a.mp4", Renderer(8), **options)
    assert max(waiting) < 20
    with av.open(path) as result:
        assert [float(s.duration * s.time_base) for s in result.streams] == pytest.approx([seconds] * 2, abs=0.05)


@pytest.mark.parametrize("suffix", [".gif", ".mp4"])
def test_a_frame_of_another_shape_is_fitted_in_whole_and_a_long_pause_is_kept(tmp_path, suffix):
    wide, tall = (Renderer(40, style="shaded", cell_aspect=2.3).render(quadrants(96, height)) for height in (54, 108))
    with saving(path := tmp_path / f"a{suffix}", "title") as writer:
        writer.add_frame(wide, 0)
        writer.add_frame(tall, 700, 1)
    first, *_, last = frames_of(path)

    def inked_columns(frame):
        return (frame.image.planes((40, 10), None).luma.max(axis=0) > 20).sum()

    assert last.time == pytest.approx(700)
    assert (inked_columns(first), inked_columns(last)) == pytest.approx((40, 20), abs=2)


def test_it_says_when_it_cannot_loop(tmp_path):
    said = []
    save(Video(Scripted(0.08, "pipe")), tmp_path / "a.txt", Renderer(8), loop=True, frames=9, notify=said.append)
    assert said == ["scripted can be read only once, so it was not looped"]
