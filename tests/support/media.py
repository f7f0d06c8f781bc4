"""Pictures and clips for the tests to play, and a way to run the real command on them."""

import os
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from fractions import Fraction

import av
import cv2
import numpy as np

from asciicam.sources.inputs import named
from asciicam.sources.opening import open_source
from asciicam.sources.source import Frame

COMMAND = [sys.executable, "-m", "asciicam"]
RED, GREEN, BLUE, WHITE = (220, 30, 30), (30, 200, 30), (30, 30, 220), (235, 235, 235)


def asciicam(*arguments, env=None, **options):
    options.setdefault("stdin", None if "input" in options else subprocess.DEVNULL)
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        capture_output=True,
        timeout=120,
        env=os.environ | (env or {}),
        **options,
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    return done


def fails_with(done, *words, status=1):
    """One line that names the cause, and nothing else."""
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (status, "", 1), done.stderr
    assert all(word in done.stderr for word in words), done.stderr


def opened(name, notify=print):
    return open_source(named(name), notify)


def frames_of(path, start=0, notify=lambda _: None):
    with opened(path, notify) as source:
        return [item for item in source.read(start) if isinstance(item, Frame)]


@contextmanager
def piped(data):
    """Standard input is a pipe that holds `data`, so the source `-` reads that."""
    reading, writing = os.pipe()

    def write():
        with suppress(OSError), open(writing, "wb") as pipe:
            pipe.write(data)

    threading.Thread(target=write, daemon=True).start()
    original = os.dup(0)
    os.dup2(reading, 0)
    os.close(reading)
    try:
        yield "-"
    finally:
        os.dup2(original, 0)
        os.close(original)


def quadrants(width=96, height=64):
    """Four colours, so that any turn, flip or colour error shows."""
    return cv2.resize(np.uint8([[RED, GREEN], [BLUE, WHITE]]), (width, height), interpolation=cv2.INTER_NEAREST)


def corners(image):
    return image.planes((32, 32), (8, 8)).colours[1::5, 1::5].astype(int)


def disc(x=160, width=320, height=240, ground=40, ink=210):
    picture = np.full((height, width, 3), ground, np.uint8)
    return cv2.circle(picture, (x, height // 2), height // 3, (ink,) * 3, -1, cv2.LINE_AA)


def numbered(index):
    """A flat frame whose brightness is its number."""
    return np.full((48, 64, 3), 20 + 4 * (index % 55), np.uint8)


def number_of(frame):
    return round((float(frame.image.planes((8, 8), None).luma.mean()) - 20) / 4)


def write_clip(
    path,
    pictures,
    times=None,
    *,
    codec="libx264",
    pix_fmt="yuv420p",
    sound=None,
    sound_codec="aac",
    setup=None,
    **container,
):
    """At 25 frames a second unless `times` are given. `sound` is mono int16 at 48 kHz."""
    with av.open(f"file:{path}", "w", **container) as output:
        options = {"g": "10", "crf": "12", "sc_threshold": "0"} if codec == "libx264" else {}
        height, width = pictures[0].shape[:2]
        video = output.add_stream(codec, 25, options, width=width, height=height, pix_fmt=pix_fmt)
        video.codec_context.time_base = Fraction(1, 25 if codec == "mpeg2video" else 1000)
        audio = None if sound is None else output.add_stream(sound_codec, 48000, layout="mono")
        if setup:
            setup(video)
        for index, picture in enumerate(pictures):
            frame = av.VideoFrame.from_ndarray(picture, "rgba" if picture.shape[2] == 4 else "rgb24")
            space = video.codec_context.colorspace
            frame = frame.reformat(
                format=pix_fmt,
                dst_colorspace=space if space != 2 else None,
                dst_color_range=video.codec_context.color_range or 1,
            )
            frame.pts, frame.time_base = (
                round(1000 * (times[index] if times else index / 25)),
                Fraction(1, 1000),
            )
            output.mux(video.encode(frame))
        output.mux(video.encode())
        if audio:
            block = av.AudioFrame.from_ndarray(sound[None], "s16", "mono")
            block.sample_rate, block.pts = 48000, 0
            output.mux(audio.encode(block) + audio.encode())
    return path


def flash_and_beep(path, seconds):
    """A white frame and a 40 ms beep at the middle of every second."""
    pictures = [np.full((48, 64, 3), 255 * (index % 25 == 12), np.uint8) for index in range(25 * seconds)]
    time = np.arange(48000 * seconds) / 48000
    beeps = 20000 * np.sin(2 * np.pi * 1000 * time) * (abs(time % 1 - 0.5) < 0.02)
    return write_clip(path, pictures, sound=beeps.astype(np.int16))
