"""Whole commands that users wait for, start-up included."""

import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from asciicam.outputs.formats import FORMATS
from benchmarks.footage import Footage
from benchmarks.library import STYLES, middle_round
from benchmarks.process import ASCIICAM
from benchmarks.viewer import fastest, seconds

TRIES = 3
ROUNDS = 5
DECODE = """
import av, sys
video = av.open(sys.argv[1]).streams.video[0]
video.codec_context.thread_type = "AUTO"
for frame in video.container.decode(video): pass
"""


def piping(footage: Footage) -> Iterator[list[str]]:
    yield ["Into a pipe, 100 columns", "Seconds", "Decoding alone", "Ratio"]
    clips = {
        "20 s of 1080p": footage.clip((1920, 1080), 30, 20),
        "20 s of grainy 1080p": footage.grainy_clip(),
        "20 s of upright 1080p": footage.clip((1080, 1920), 30, 20),
        "3 s of 4K at 60": footage.clip((3840, 2160), 60, 3),
    }
    for name, clip in clips.items():
        [decoding] = fastest(TRIES, [sys.executable, "-c", DECODE, clip])
        for style in ("lines", "shaded"):
            [ours] = fastest(TRIES, [ASCIICAM, clip, "--style", style])
            yield [
                f"{name} ({clip.stat().st_size / 1e6:.0f} MB), {style}",
                f"{ours:.2f}",
                f"{decoding:.2f}",
                f"{ours / decoding:.2f}",
            ]
    [photo] = fastest(TRIES, [ASCIICAM, footage.photo()])
    yield ["A 50-megapixel JPEG", f"{photo:.2f}", "", ""]
    inception = seconds([ASCIICAM, footage.clip((1280, 720), 30, 10), "--frames", 1, "--model", "inception"])
    yield ["One frame by InceptionV3", f"{inception:.2f}", "", ""]


def on_cores(footage: Footage) -> Iterator[list[str]]:
    cores = os.sched_getaffinity(0)
    yield ["200 frames of 480p into a pipe, 400 columns", "One core (s)", f"{len(cores)} cores", "Times as fast"]
    clip = footage.clip((640, 480), 25, 8)
    for style in STYLES:
        command: list[object] = [ASCIICAM, clip, "--cols", 400, "--style", style]
        rounds = [(seconds(["taskset", "-c", min(cores), *command]), seconds(command)) for _ in range(ROUNDS)]
        one, every = middle_round(rounds)
        yield [style, f"{one:.2f}", f"{every:.2f}", f"{one / every:.2f}"]


def saving(footage: Footage) -> Iterator[list[str]]:
    yield ["Saving 10 s of 720p, 100 columns", *STYLES]
    clip = footage.clip((1280, 720), 30, 10)
    with tempfile.TemporaryDirectory() as folder:
        for suffix in FORMATS:
            path = Path(folder) / f"saved{suffix}"
            row = [suffix]
            for style in STYLES:
                taken = seconds([ASCIICAM, clip, "--style", style, "-o", path, "--force"])
                row.append(f"{taken:.1f} s, {path.stat().st_size / 1e6:.2f} MB")
            yield row
