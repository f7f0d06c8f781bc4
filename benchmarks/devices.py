"""Each network on each device that this machine has."""

import itertools
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import NamedTuple

import numpy as np

from asciicam import AsciicamError, Renderer
from asciicam.arrays import Array
from asciicam.inference import devices
from asciicam.options import SHIPPED_MODELS
from benchmarks.footage import Footage
from benchmarks.process import ASCIICAM, FRAME_MARK, Watched

SECONDS = 2
COMPARED_FRAMES = 3
LOADING_SECONDS = 12
GLANCE_SECONDS = 0.005


class Result(NamedTuple):
    loading: float  # seconds
    milliseconds: float  # for a frame
    glyphs: Array


def on_each_device(footage: Footage) -> Iterator[list[str]]:
    yield ["Network", "Columns", "Device", "Loading (s)", "A frame (ms)", "Inked cells with the CPU's glyph"]
    for model, cols in itertools.product(SHIPPED_MODELS, (100, 200)):
        for device in ("CPU", *devices.GPUS):
            # A process each, so that none gains from the libraries that another has loaded.
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                try:
                    result = process.submit(_measure, footage, model, cols, device).result()
                except AsciicamError:
                    continue  # this machine lacks it
            if device == "CPU":
                expected = result.glyphs
            inked = (expected != ord(" ")) | (result.glyphs != ord(" "))
            agreement = np.mean((result.glyphs == expected)[inked])
            yield [model, str(cols), device, f"{result.loading:.2f}", f"{result.milliseconds:.1f}", f"{agreement:.2%}"]


def handing_over(footage: Footage) -> Iterator[list[str]]:
    """The viewer with no options, from its start until well after any GPU has taken over."""
    names = "First picture (s)", "InceptionV3 from (s)", "Longest wait for a frame (s)", "Frames a second", "CPU", "MB"
    yield ["Terminal", "Model", *names]
    clip = footage.clip((1280, 720), 30, 30)
    for size, model in itertools.product(((120, 35), (200, 58)), ("compact", "auto")):
        started = time.perf_counter()
        with Watched([ASCIICAM, clip, "--model", model], size) as viewer:
            viewer.seconds_to_frame()
            frames = [time.perf_counter() - started]
            taken_over = "never"
            while frames[-1] < LOADING_SECONDS:
                output, now = viewer.read(GLANCE_SECONDS), time.perf_counter() - started
                if FRAME_MARK in output:
                    frames.append(now)
                if b"inception" in output and taken_over == "never":
                    taken_over = f"{now:.1f}"
            usage = viewer.usage(3)
        start = f"{frames[0]:.2f}", taken_over, f"{np.diff(frames).max():.2f}"
        running = f"{usage.frames_a_second:.0f}", f"{usage.cpu_share:.2f}", f"{usage.peak_megabytes:,.0f}"
        yield ["{}x{}".format(*size), model, *start, *running]


def _measure(footage: Footage, model: str, cols: int, device: str) -> Result:
    """In the worst case, where every cell changes."""
    for other in devices.GPUS.keys() - {device}:
        devices.GPUS[other] = _left_out
    frames = list(footage.restless((1280, 720), 30))
    renderer, started = Renderer(cols, model=model, device="cpu" if device == "CPU" else "gpu"), time.perf_counter()
    renderer.network  # noqa: B018 - this loads it
    loading = time.perf_counter() - started
    glyphs, seconds = [], list[float]()
    for frame in itertools.cycle(frames):
        started = time.perf_counter()
        glyphs.append(renderer.render(frame).glyphs)
        seconds.append(time.perf_counter() - started)
        if len(seconds) >= COMPARED_FRAMES and sum(seconds[1:]) > SECONDS:
            break
    return Result(loading, 1000 * float(np.median(seconds[1:])), np.array(glyphs[:COMPARED_FRAMES]))


def _left_out(model: bytes) -> devices.Session:
    raise devices.UnusableGpu("it is not the one being timed")
