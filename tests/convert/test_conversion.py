"""What a conversion may write to, and how long its result lasts."""

import shutil
import subprocess

import av
import pytest
from PIL import Image

from asciicam import AsciicamError, Renderer, save
from asciicam.outputs.raster.fonts import BUNDLED_FONT
from asciicam.render.catalogue import MODELS
from tests.support.films import srt
from tests.support.media import COMMAND, asciicam, disc, fails_with, write_clip


@pytest.fixture
def folder(tmp_path, clip, monkeypatch):
    """Every kind of file that a run reads, under a name that an output may have."""
    monkeypatch.chdir(tmp_path)
    shutil.copy(clip, "clip.mp4")
    shutil.copy(BUNDLED_FONT, "font.png")
    shutil.copy(MODELS / "compact-lines.onnx", "model.txt")
    write_clip(tmp_path / "segment.mp4", [disc()] * 3, format="mpegts")
    (tmp_path / "hls.m3u8").write_text("#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nsegment.mp4\n#EXT-X-ENDLIST\n")
    (tmp_path / "film.txt").write_text(srt((0, 1, "words")))
    (tmp_path / "defaults.txt").write_text("cols = 20")
    (tmp_path / "list.m3u").write_text("clip.mp4")
    (tmp_path / "list.txt").hardlink_to("list.m3u")
    return tmp_path


@pytest.mark.parametrize(
    ("line", "output"),
    [
        ("clip.mp4 --subs film.txt", "film.txt"),
        ("clip.mp4 --font font.png", "font.png"),
        ("clip.mp4 --model model.txt", "model.txt"),
        ("clip.mp4", "defaults.txt"),
        ("list.m3u", "list.txt"),
        ("hls.m3u8", "segment.mp4"),
    ],
)
def test_no_file_that_is_read_is_written(folder, line, output):
    before = (folder / output).read_bytes()
    done = asciicam(*line.split(), "-o", output, "--force", env={"ASCIICAM_CONFIG": "defaults.txt"})
    fails_with(done, output, "input")
    assert (folder / output).read_bytes() == before


def test_nor_by_the_library_or_through_standard_output(folder):
    with pytest.raises(AsciicamError, match="input"):
        save("clip.mp4", "model.txt", Renderer(model="model.txt"), force=True)
    with open("film.txt", "ab") as output:
        assert subprocess.run([*COMMAND, "clip.mp4", "--subs", "film.txt"], stdout=output).returncode == 1
    assert (folder / "film.txt").read_text() == srt((0, 1, "words"))


@pytest.mark.parametrize("frames", [None, 1])
@pytest.mark.parametrize("suffix", [".mp4", ".webm", ".gif", ".webp"])
def test_a_low_rate_does_not_lengthen_a_clip(clip, tmp_path, suffix, frames):
    path = (tmp_path / "a").with_suffix(suffix)
    save(clip, path, Renderer(20), fps=0.1, frames=frames)
    if suffix in (".mp4", ".webm"):
        with av.open(path) as movie:
            assert movie.duration / av.time_base == pytest.approx(2, abs=0.01)
    else:
        with Image.open(path) as animation:
            animation.load()
            assert animation.info["duration"] == 2000


def test_a_still_is_refused_a_rate_by_any_route(tmp_path):
    Image.fromarray(disc()).save(path := tmp_path / "a.png")
    fails_with(asciicam("-", "--fps", 10, input=path.read_bytes()), "still picture", status=2)
    save(path, tmp_path / "a.txt", fps=10)
    assert "\f" not in (tmp_path / "a.txt").read_text()
