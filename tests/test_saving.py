import base64
import json
import re
import resource
import shutil
import signal
import subprocess
import time
import zlib

import av
import numpy as np
import pyte
import pytest
from PIL import Image, ImageSequence

from asciicam import AsciicamError, Renderer
from asciicam.options import EXTENSIONS
from asciicam.outputs.files import WRITERS, saving
from asciicam.outputs.raster import rasterise
from tests.media import COMMAND, asciicam, disc, fails_with, frames_of, write_clip


def saved(source, path, *options):
    done = asciicam(source, "--cols", 40, "-o", path, *options)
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


def test_every_extension_has_a_writer():
    assert set(EXTENSIONS) == set(WRITERS)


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
    page = saved(shutil.copy(clip, tmp_path / "<img src=x> $font.mp4"), tmp_path / "a.html").read_text()
    assert "<title>&lt;img src=x&gt; $font.mp4</title>" in page and "http" not in page
    changes = [zlib.decompress(base64.b64decode(packed)) for packed in re.findall(r',40,15,"(.*)"\]', page)]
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
    assert abs(np.array(frames[-1][1], int) - rasterise(expected[-1], (8, 16))).max() < 80


def test_mp4_keeps_uneven_frame_times_and_plays_anywhere(tmp_path):
    times = [0, 0.04, 0.05, 1.5, 1.54]
    path = saved(write_clip(tmp_path / "in.mkv", [disc(100 + 9 * n) for n in range(5)], times), tmp_path / "a.mp4")
    assert [frame.time for frame in frames_of(path)] == pytest.approx(times)
    with av.open(path) as result:
        assert (result.streams.video[0].name, result.streams.video[0].pix_fmt) == ("h264", "yuv420p")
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
    (link := tmp_path / "link.mp4").symlink_to(clip)
    fails_with(asciicam(clip, "-o", link, "--force"), "is the input")
    fails_with(asciicam(clip, "-o", tmp_path / "no/such.gif"), "No such file")


@pytest.mark.parametrize("suffix", EXTENSIONS)
def test_a_full_disk_leaves_the_earlier_file_whole(tmp_path, suffix):
    def no_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))

    (earlier := tmp_path / f"a{suffix}").write_text("precious")
    env = {"PYTHONDONTWRITEBYTECODE": "1"}  # the limit would cut those files short too
    done = asciicam("--demo", "--frames", 40, "-o", earlier, "--force", env=env, preexec_fn=no_room)
    fails_with(done, "free some space")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["precious"]


@pytest.mark.parametrize(("suffix", "number"), [(".mp4", signal.SIGINT), (".gif", signal.SIGTERM)])
def test_a_signal_closes_the_file_properly(tmp_path, suffix, number):
    process = subprocess.Popen(
        [*COMMAND, "--demo", "--loop", "-o", tmp_path / f"a{suffix}"], stderr=subprocess.PIPE, text=True
    )
    while process.poll() is None and not any(path.stat().st_size > 10_000 for path in tmp_path.iterdir()):
        time.sleep(0.02)
    process.send_signal(number)
    count = int(re.search(r"first (\d+) frames", process.stderr.read())[1])
    assert process.wait() == 128 + number
    assert [len(frames_of(path, notify=pytest.fail)) for path in tmp_path.iterdir()] == [count]


def test_a_long_job_shows_a_progress_bar(terminal):
    assert (
        terminal("--demo", "--loop", "--frames", 10**6, "-o", "[red].gif").until("Saving [red].gif").finish("\x03")
        == 130
    )


@pytest.mark.parametrize("suffix", EXTENSIONS)
def test_a_writer_completes_its_file_when_its_block_ends(tmp_path, suffix, expected):
    with saving(path := tmp_path / f"a{suffix}", "title") as writer:
        writer.add_frame(expected[0], 0, 0.5)
    if suffix in (".png", ".gif", ".mp4"):
        assert len(frames_of(path, notify=pytest.fail)) == 1
    else:
        assert path.read_text().endswith({".html": "</html>\n", ".cast": '[?25h"]\n'}.get(suffix, expected[0].ansi()))


@pytest.mark.parametrize("suffix", EXTENSIONS)
def test_a_writer_that_got_no_frame_replaces_nothing(tmp_path, suffix):
    (earlier := tmp_path / f"a{suffix}").write_text("precious")
    with pytest.raises(AsciicamError, match="no frame"), saving(earlier, "title", force=True):
        pass
    assert [path.read_text() for path in tmp_path.iterdir()] == ["precious"]
