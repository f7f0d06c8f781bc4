"""Frames drawn on several threads."""

import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from typing import get_args

import numpy as np
import pytest

import asciicam
from asciicam import AsciicamError, Renderer, options
from asciicam.convert import pool
from asciicam.convert.reader import Video
from asciicam.image import ArrayImage
from asciicam.sources.source import Frame, Source
from asciicam.threads import in_background
from tests.support.media import disc
from tests.support.scripted import PATIENCE


class Uneven(ArrayImage):
    """It takes its time, so that later frames overtake it."""

    def planes(self, *sizes):
        time.sleep(random.Random(int(self.pixels.sum())).uniform(0, 0.004))
        return super().planes(*sizes)


class Broken(ArrayImage):
    def planes(self, *sizes):
        raise AsciicamError("this frame is damaged")


class Film(Source):
    name = "film"

    def __init__(self, images):
        self.images = images
        self.given = 0

    def read(self, start=0, sound=False):
        for index, image in enumerate(self.images):
            self.given += 1
            yield Frame(image, index / 25, 1 / 25)


def story():
    """Movement, a pause, a fade, a cut and a change of size."""
    moving = [disc(100 + 5 * step) for step in range(12)]
    fading = [np.uint8(moving[-1] * gain) for gain in np.linspace(1, 0.2, 20)]
    pictures = moving + moving[-1:] * 6 + fading + [picture[::-1, ::-1].copy() for picture in moving]
    return [Uneven(picture) for picture in pictures + [picture[:150] for picture in moving]]


def save(source, path, renderer, cores, monkeypatch, **options):
    monkeypatch.setattr(pool, "cores", lambda: cores)
    monkeypatch.setattr(pool, "ONE_THREADS_COLS", 1)
    asciicam.save(Video(source), path, renderer, force=True, **options)
    return path.read_bytes()


@pytest.mark.parametrize("style", get_args(options.StyleName))
def test_any_number_of_threads_draws_what_one_renderer_does(style, tmp_path, monkeypatch):
    renderer, images = Renderer(40, style), story()
    expected = "\f\n".join(renderer.render(image).ansi() for image in images).encode()
    for cores in (1, 2, 7):
        assert save(Film(images), tmp_path / "out.txt", renderer, cores, monkeypatch) == expected


@pytest.mark.parametrize("extension", ["mp4", "webm", "gif", "webp", "html", "cast"])
def test_files_are_the_same_bytes_on_any_number_of_cores(extension, tmp_path, monkeypatch):
    path, renderer = tmp_path / f"out.{extension}", Renderer(20, "painted")
    one, many = (save(Film(story()[:20]), path, renderer, cores, monkeypatch, fps=40) for cores in (1, 6))
    assert one == many


def test_the_frames_before_a_failure_are_kept_as_they_would_have_been(tmp_path, monkeypatch):
    images, renderer = story(), Renderer(40)
    images[9] = Broken(images[9].pixels)
    with pytest.raises(AsciicamError, match="damaged"):
        save(Film(images), tmp_path / "out.txt", renderer, 6, monkeypatch)
    assert (tmp_path / "out.txt").read_text() == "\f\n".join(renderer.render(image).ansi() for image in images[:9])
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("asciicam-drawing")]


def test_it_reads_only_a_little_ahead(tmp_path, monkeypatch):
    film = Film(story())
    save(film, tmp_path / "out.txt", Renderer(20), 2, monkeypatch, frames=3)
    assert film.given <= 10


def test_stopping_early_leaves_no_thread_waiting_for_a_frame_that_was_dropped(tmp_path, monkeypatch):
    pool_closed = threading.Event()
    shutdown = ThreadPoolExecutor.shutdown

    class Late(ArrayImage):
        """It holds its thread, so that the frames behind it have not begun when the pool is closed."""

        def planes(self, *sizes):
            pool_closed.wait(PATIENCE)
            return super().planes(*sizes)

    monkeypatch.setattr(ThreadPoolExecutor, "shutdown", lambda *a, **k: pool_closed.set() or shutdown(*a, **k))
    film = Film([ArrayImage(disc(100))] * 2 + [Late(disc(100))] * 18)
    saving = in_background(lambda: save(film, tmp_path / "out.txt", Renderer(20), 3, monkeypatch, frames=2), "test")
    assert saving.result(PATIENCE).count(b"\f") == 1
