"""A closed source holds nothing, whatever state its reads were in."""

import os
import threading
from pathlib import Path

import pytest
from PIL import Image

from asciicam import AsciicamError
from asciicam.sources.closing import Reads
from asciicam.sources.source import Frame
from tests.support.media import numbered, opened, write_clip
from tests.support.systems import WINDOWS


def animation(path, **options):
    first, *rest = (Image.fromarray(numbered(10 * index)) for index in range(3))
    first.save(path, save_all=True, append_images=rest, duration=100, **options)
    return path


def is_open(path):
    if WINDOWS:
        try:
            path.rename(path.with_name("moved")).rename(path)
        except PermissionError:
            return True
        return False
    return any(Path(os.path.realpath(link)) == path for link in Path("/proc/self/fd").iterdir())


@pytest.mark.skipif(not (WINDOWS or Path("/proc/self/fd").exists()), reason="it lists open files through /proc")
@pytest.mark.parametrize("suffix", ["mp4", "gif"])
@pytest.mark.parametrize("begun", [False, True])
def test_closing_releases_the_file_and_ends_the_reads(tmp_path, suffix, begun):
    path = tmp_path / f"a.{suffix}"
    animation(path) if suffix == "gif" else write_clip(path, [numbered(0)] * 3)
    with opened(path, print) as source:
        items = source.read()
        if begun:
            next(items)
        assert is_open(path)
    assert not is_open(path)
    if begun:
        assert list(items) == []
    with pytest.raises(AsciicamError, match="is closed"):
        next(source.read())


def test_closing_does_not_wait_for_a_blocked_read_which_lets_go_when_it_wakes():
    blocked = threading.Event()
    woken = threading.Event()
    released = threading.Event()

    def blocking():
        blocked.set()
        woken.wait()
        yield Frame(None, 0, 1)

    reads = Reads("stream", released.set)
    seen = []
    reader = threading.Thread(target=lambda: seen.extend(reads.track(blocking())))
    reader.start()
    blocked.wait()
    reads.close()
    assert not released.is_set()
    woken.set()
    reader.join()
    assert released.is_set() and seen == []


@pytest.mark.parametrize(("options", "loops"), [({"loop": 0}, True), ({}, False)])
def test_a_gif_says_whether_it_loops(tmp_path, options, loops):
    with opened(animation(tmp_path / "a.gif", **options), print) as source:
        assert source.loops == loops
