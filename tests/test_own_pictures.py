"""The library, for a program that has its own pictures."""

import asyncio
import threading
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from textual.app import App

import asciicam
from asciicam import AsciicamError, Renderer
from asciicam.outputs.formats import FORMATS
from asciicam.widget import AsciiVideo
from tests.support.media import disc

PLACES = (100, 160, 220, 280)


def times_in(path):
    with asciicam.open(path) as video:
        return [frame.time for frame in video]


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_frame_saves_itself_and_replaces_a_file_only_by_force(tmp_path, suffix):
    frame, path = Renderer(30, "glow").render(disc()), tmp_path / f"a{suffix}"
    path.write_text("mine")
    with pytest.raises(AsciicamError, match="already exists"):
        frame.save(path)
    assert path.read_text() == "mine"
    frame.save(path, force=True)
    if suffix == ".txt":
        assert path.read_text().strip("\f") == frame.text
    elif "height" in FORMATS[suffix].options:
        assert times_in(path) == [0]
    assert path.stat().st_size > 300


def test_a_frames_image_is_its_png(tmp_path):
    frame = Renderer(30).render(disc())
    frame.save(tmp_path / "a.png", height=120, transparent=True)
    image = frame.to_image(height=120, transparent=True)
    assert (image.mode, image.height, frame.to_image().mode) == ("RGBA", 120, "RGB")
    assert np.array_equal(image, Image.open(tmp_path / "a.png"))
    image.load()[0, 0] = (1, 2, 3, 4)
    assert image.getpixel((0, 0)) == (1, 2, 3, 4)


def test_in_a_notebook_its_characters_stay_text():
    frame = Renderer(30, charset="<>&").render(disc())
    rows = ElementTree.fromstring(frame._repr_html_()).findall(".//{*}text")
    assert ["".join(row.itertext()) for row in rows] == [row.rstrip() for row in frame.text.splitlines()]
    assert repr(frame) == "<TextFrame 30x11>"


@pytest.mark.parametrize("pack", [list, iter, np.array, lambda arrays: map(Image.fromarray, arrays)])
def test_each_picture_is_one_frame_at_the_rate_that_is_given(tmp_path, pack):
    asciicam.save(pack([disc(x) for x in PLACES]), tmp_path / "a.mp4", Renderer(30), fps=12)
    assert times_in(tmp_path / "a.mp4") == pytest.approx(np.arange(4) / 12, abs=0.001)


@pytest.mark.parametrize("picture", [disc(), disc()[..., 0], Image.fromarray(disc())], ids=["rgb", "grey", "pillow"])
def test_one_picture_is_saved_as_it_renders(tmp_path, picture):
    asciicam.save(picture, tmp_path / "a.png", Renderer(30))
    assert np.array_equal(Image.open(tmp_path / "a.png"), Renderer(30).render(picture).to_image())


@pytest.mark.parametrize("cols", [30, 300])  # a wide grid is drawn on several threads
@pytest.mark.parametrize(("start", "skipped"), [(0, 0), (0.04, 1)])
def test_a_generator_stays_on_its_thread_and_may_reuse_its_array(tmp_path, start, skipped, cols):
    def reusing():
        pixels = disc()
        for x in PLACES:
            assert threading.current_thread() is threading.main_thread()
            pixels[:] = disc(x)
            yield pixels

    asciicam.save(reusing(), tmp_path / "a.txt", Renderer(cols), start=start)
    asciicam.save([disc(x) for x in PLACES[skipped:]], tmp_path / "b.txt", Renderer(cols))
    assert (tmp_path / "a.txt").read_text() == (tmp_path / "b.txt").read_text()


def test_a_videos_frames_keep_their_pace(tmp_path):
    asciicam.save(map(disc, PLACES), tmp_path / "a.mp4", Renderer(30), fps=5)
    with asciicam.open(tmp_path / "a.mp4") as video:
        asciicam.save(list(video)[::-1], tmp_path / "b.mp4", Renderer(30))
    assert times_in(tmp_path / "b.mp4") == pytest.approx([0, 0.2, 0.4, 0.6], abs=0.001)


def test_what_is_no_picture_is_named_and_the_frames_before_it_are_kept(tmp_path):
    for nothing, error, words in ((3, ValueError, "a picture must be"), ([], AsciicamError, "no frame")):
        with pytest.raises(error, match=words):
            asciicam.save(nothing, tmp_path / "a.gif")
    with pytest.raises(ValueError, match="float64"):
        asciicam.save([disc(100), disc(200), disc() / 255], tmp_path / "a.gif", Renderer(30))
    assert len(times_in(tmp_path / "a.gif")) == 2


def test_a_widget_shows_the_newest_picture_that_it_was_given():
    widget = AsciiVideo(cols=40)
    widget.show(disc(100))

    class Host(App):
        def compose(self):
            yield widget

    async def shows(pilot, x):
        expected = Renderer(40).render(disc(x)).text
        async with asyncio.timeout(30):
            while not (widget.frame and widget.frame.text == expected):
                await pilot.pause(0.01)

    async def run():
        async with Host().run_test() as pilot:
            await shows(pilot, 100)
            pixels = disc(280)
            await asyncio.to_thread(widget.show, pixels)
            pixels[:] = 0
            await shows(pilot, 280)

    asyncio.run(run())
    assert not [thread for thread in threading.enumerate() if thread.name == "asciicam-transport"]
    with pytest.raises(ValueError, match="plays its source"):
        AsciiVideo("a.mp4").show(disc())
