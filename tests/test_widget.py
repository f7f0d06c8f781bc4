"""The widget, in other people's layouts."""

import asyncio
import threading
import time

import pytest
from PIL import Image
from textual.app import App
from textual.containers import Horizontal, VerticalScroll
from textual.widgets import Label

from asciicam import Renderer
from asciicam.outputs.screen import centred
from asciicam.widget import AsciiVideo
from tests.support import servers
from tests.support.media import RED, disc, frames_of, quadrants
from tests.support.scripted import PATIENCE, Scripted


class Host(App):
    def __init__(self, *children):
        super().__init__()
        self.widgets = children
        self.failures = []

    def compose(self):
        yield from self.widgets

    def on_ascii_video_failed(self, message):
        self.failures.append(message)


def run(app, check, size=(80, 24)):
    async def session():
        async with app.run_test(size=size) as pilot:
            await check(pilot)

    asyncio.run(session())


async def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        await asyncio.sleep(0.02)


def lines(widget):
    return [widget.render_line(y).text for y in range(widget.size.height)]


async def shows(widget, size, cols, **settings):
    expected = centred(Renderer(cols, **settings).render(disc()), size).text.splitlines()
    await until(lambda: lines(widget) == expected)


def our_threads():
    return {thread for thread in threading.enumerate() if thread.name.startswith("asciicam")}


@pytest.fixture
def photo(tmp_path):
    Image.fromarray(disc()).save(path := tmp_path / "disc.png")
    return path


def test_it_fits_its_own_size_and_follows_resizes_settings_and_the_theme(photo):
    video = AsciiVideo(photo)
    video.styles.border = ("round", "red")

    async def check(pilot):
        await shows(video, (68, 22), 59)
        await pilot.resize_terminal(52, 40)
        await shows(video, (40, 38), 40)
        video.styles.padding = (0, 2)
        await shows(video, (36, 38), 36)
        video.adjust(cols=20, style="shaded")
        await shows(video, (36, 38), 20, style="shaded")
        pilot.app.theme = "textual-light"
        await shows(video, (36, 38), 20, style="shaded", background="light")

    run(Host(Horizontal(Label("ten chars."), video)), check)


def test_an_automatic_size_is_the_pictures_own(photo):
    video = AsciiVideo(photo, cols=64)
    video.styles.width = "auto"
    video.styles.height = "auto"
    run(Host(VerticalScroll(Label("above"), video)), lambda _: shows(video, (64, 24), 64), size=(80, 10))


def test_one_that_starts_hidden_draws_once_it_is_shown(photo):
    video = AsciiVideo(photo)
    video.display = False
    beside = AsciiVideo(photo)

    async def check(pilot):
        await until(lambda: beside.frame)
        assert video.frame is None
        beside.display = False
        video.display = True
        await shows(video, (80, 24), 65)

    run(Host(video, beside), check)


def test_every_character_has_its_own_colour(tmp_path):
    Image.fromarray(quadrants()).save(path := tmp_path / "colours.png")
    video = AsciiVideo(path, style="shaded", cols=30)

    async def check(_):
        await until(lambda: video.frame and lines(video) == video.frame.text.splitlines())
        for y in range(10):
            cells = [(char, segment.style) for segment in video.render_line(y) for char in segment.text]
            inked = [x for x, (char, _) in enumerate(cells) if char != " "]
            assert inked
            assert [list(cells[x][1].color.triplet) for x in inked] == video.frame.colours[y, inked].tolist()

    run(Host(video), check, size=(30, 10))


def test_backgrounds_fill_the_picture_and_no_more(tmp_path):
    Image.fromarray(quadrants()).save(path := tmp_path / "colours.png")
    video = AsciiVideo(path, style="painted", cols=30)

    async def check(_):
        await until(lambda: video.frame and lines(video) == centred(video.frame, (34, 10)).text.splitlines())
        await until(lambda: len(video.render_line(0)) > 2)
        for y in range(10):
            colours = [segment.style.bgcolor for segment in video.render_line(y) for _ in segment.text]
            assert [list(colour.triplet) for colour in colours[2:-2]] == video.frame.backgrounds[y, :, :3].tolist()
            assert set(colours[:2] + colours[-2:]) == {video.rich_style.bgcolor}

    run(Host(video), check, size=(34, 10))


def test_it_can_fill_its_area(photo):
    video = AsciiVideo(photo, fill=True)
    run(Host(video), lambda _: shows(video, (80, 24), 80, max_rows=24, fill=True))


def test_it_plays_pauses_and_seeks_and_its_threads_end_with_it(clip):
    others = our_threads()
    removed = AsciiVideo(clip, loop=True)
    kept = AsciiVideo(clip, loop=True)

    async def check(_):
        await until(lambda: removed.frame and kept.frame)
        assert len(our_threads() - others) == 4
        await removed.remove()
        await until(lambda: len(our_threads() - others) == 2)
        first = lines(kept)
        await until(lambda: lines(kept) != first)
        kept.toggle_pause()
        kept.seek(1)
        expected = Renderer(65).render(frames_of(clip, 1)[0].image).text
        await until(lambda: kept.paused and kept.frame.text == expected)

    run(Host(removed, kept), check)
    assert our_threads() <= others


@pytest.mark.parametrize("fault", ["source", "model"])
def test_a_failure_is_shown_as_text_and_the_app_goes_on(photo, fault):
    video = AsciiVideo("[red]gone.mp4") if fault == "source" else AsciiVideo(photo, model="[red]gone.onnx")

    async def check(pilot):
        await until(lambda: pilot.app.failures and "[red]gone" in "".join(lines(video)))
        [failure] = pilot.app.failures
        assert failure.control is video and failure.error is video.error

    run(Host(video), check)


def test_a_bad_setting_is_refused_at_once(photo):
    with pytest.raises(ValueError, match="style must be"):
        AsciiVideo(photo, style="oils")


@pytest.fixture
def slow_source(monkeypatch):
    """Its opening waits for `source.ready`."""
    source = Scripted()
    source.ready, source.closed = threading.Event(), threading.Event()
    source.close = source.closed.set
    monkeypatch.setattr("asciicam.widget.open_source", lambda *_, **__: source.ready.wait(PATIENCE) and source)
    return source


def test_the_app_and_the_controls_work_while_the_source_opens(slow_source):
    video = AsciiVideo("slow.tif")

    async def check(_):
        video.seek(7)
        video.toggle_pause()
        assert video.paused
        slow_source.ready.set()
        await until(lambda: video.frame)
        assert video.paused and slow_source.starts == [7]

    run(Host(video), check)
    assert slow_source.closed.is_set()


def test_a_source_that_opens_after_the_app_has_gone_is_closed(slow_source):
    run(Host(AsciiVideo("slow.tif")), lambda pilot: pilot.pause(0))
    slow_source.ready.set()
    assert slow_source.closed.wait(PATIENCE) and not slow_source.starts


def test_a_seek_before_a_url_has_opened_is_kept(clip):
    with servers.http(clip.parent) as server:
        video = AsciiVideo(f"{server.url}/{clip.name}")
        video.toggle_pause()
        video.seek(1)
        expected = Renderer(65).render(frames_of(clip, 1)[0].image).text

        async def check(_):
            await until(lambda: video.frame)
            assert video.frame.text == expected

        run(Host(video), check)


def test_mirroring_keeps_to_the_part_that_was_cropped(tmp_path):
    Image.fromarray(quadrants()).save(path := tmp_path / "colours.png")
    video = AsciiVideo(path, style="painted", crop=(40, 64, 0, 0))

    async def check(_):
        await until(lambda: video.frame)
        before = video.frame
        video.adjust(mirror=True)
        await until(lambda: video.frame is not before)
        assert video.frame.backgrounds[0, 0, :3].tolist() == list(RED)

    run(Host(video), check)
