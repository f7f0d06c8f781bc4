"""The viewer, beside mpv and timg."""

import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import product
from statistics import median

from benchmarks.footage import Footage
from benchmarks.library import STYLES
from benchmarks.process import ASCIICAM, Usage, Watched
from benchmarks.stand_in_camera import SLOW_PERIOD

LIBRARIES = "import av, cv2, numpy, onnxruntime, textual.app"
ROUNDS = 3  # in which the players take turns, since a shared machine's speed wanders


def beside_players(footage: Footage) -> Iterator[list[str]]:
    usage = ["Frames a second", "CPU share", "Of mpv's", "Of timg's", "kB a second", "Of timg's"]
    yield ["720p", "Terminal", "Player", *usage]
    moving = footage.clip((1280, 720), 60, 10)
    cases = [("60 a second", moving, (200, 58)), ("60 a second", moving, (300, 85))]
    cases.append(("worst case", footage.restless_clip(), (200, 58)))
    if footage.seated:
        cases.append(("seated, 30 a second", Footage(footage.seated).clip((1280, 720), 30, 10), (120, 35)))
    for title, clip, size in cases:
        players: dict[str, list[object]] = {
            "mpv": ["mpv", "--really-quiet", "--loop", "--vo=tct", "--profile=sw-fast", clip],
            "timg": ["timg", "-p", "h", "-V", "--loops=-1", clip],
        }
        players |= {style: [ASCIICAM, clip, "--loop", "--style", style] for style in STYLES}
        rounds = [{name: _steady_usage(command, size) for name, command in players.items()} for _ in range(ROUNDS)]
        used = {name: sorted(each[name] for each in rounds)[ROUNDS // 2] for name in players}  # by CPU share
        for name, (cpu, sent, frames, _) in used.items():
            shares = [f"{share:.2f}" for share in (cpu, cpu / used["mpv"].cpu_share, cpu / used["timg"].cpu_share)]
            bytes_sent = [f"{sent:,.0f}", f"{sent / used['timg'].kilobytes_a_second:.2f}"]
            yield [title, f"{size[0]}x{size[1]}", name, f"{frames:.1f}" if frames else "", *shares, *bytes_sent]


def waits(footage: Footage) -> Iterator[list[str]]:
    yield ["Viewer at 200x58", "Result"]
    for style in STYLES:
        sent = _steady_usage([ASCIICAM, footage.noisy_still(), "--style", style]).kilobytes_a_second
        yield [f"A still scene with camera noise, {style}", f"{sent:.1f} kB a second"]

    clip = footage.clip((1920, 1080), 30, 20)
    with Watched([ASCIICAM, clip]) as viewer:
        yield ["Peak memory, 1080p", f"{viewer.usage(6).peak_megabytes:.0f} MB"]
        viewer.type(" ")
        viewer.read(1)
        yield ["Paused", f"{viewer.usage().cpu_share:.1%} of a core"]
        yield [
            "Changing the column count",
            f"{1000 * median(_response(viewer, key) for key in '--+-+'):.0f} ms",
        ]
        seeks = [_response(viewer, key) for key in ("\x1b[C", "\x1b[C", "\x1b[D", "\x1b[D", "\x1b[D")]
        yield [
            "Seeking in 1080p, key frames 8 s apart",
            f"{1000 * median(seeks):.0f} ms, at most {1000 * max(seeks):.0f} ms",
        ]

    starts = [(_first_picture(clip), seconds([sys.executable, "-c", LIBRARIES])) for _ in range(7)]
    ours, bare = (min(times) for times in zip(*starts, strict=True))
    yield ["Start to first picture", f"{ours:.2f} s, {ours / bare:.2f} times a bare import"]

    yield ["A 720p frame from a stand-in camera to its bytes", f"{1000 * _camera_delay():.0f} ms"]


def with_people(footage: Footage) -> Iterator[list[str]]:
    """Both clips should be of people."""
    both = ["--follow", "--cutout"]
    yield ["Viewer", "Terminal", "Without", "With both", "Added"]
    clips = {"Moving": footage} | ({"Seated": Footage(footage.seated)} if footage.seated else {})
    for (title, source), size in product(clips.items(), [(80, 24), (200, 58)]):
        command: list[object] = [ASCIICAM, source.clip((640, 480), 30, 10), "--loop"]
        rounds = [[_steady_usage(each, size).cpu_share for each in (command, [*command, *both])] for _ in range(ROUNDS)]
        without, watched = map(median, zip(*rounds, strict=True))
        shares = [f"{share:.2f}" for share in (without, watched, watched - without)]
        yield [f"{title}: CPU share", f"{size[0]}x{size[1]}", *shares]
    without, watched = _camera_delay(), _camera_delay(*both)
    delays = [f"{1000 * delay:.0f} ms" for delay in (without, watched, watched - without)]
    yield ["From a stand-in camera to its bytes", "200x58", *delays]


def _camera_delay(*options: str) -> float:
    with Watched([sys.executable, "-m", "benchmarks.stand_in_camera", "--webcam", *options]) as viewer:
        viewer.seconds_to_frame()
        delays = []
        for _ in range(15):
            viewer.read(SLOW_PERIOD / 2)
            viewer.seconds_to_frame()
            delays.append(time.monotonic() % SLOW_PERIOD)
    return median(delays)


def seconds(command: list[object]) -> float:
    started = time.perf_counter()
    subprocess.run(list(map(str, command)), stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - started


def fastest(tries: int, *commands: list[object]) -> list[float]:
    """Each one's best time, taken in turns."""
    rounds = [[seconds(command) for command in commands] for _ in range(tries)]
    return [min(times) for times in zip(*rounds, strict=True)]


def _steady_usage(command: list[object], size: tuple[int, int] = (200, 58)) -> Usage:
    with Watched(command, size) as player:
        player.read(3)
        return player.usage()


def _response(viewer: Watched, key: str) -> float:
    viewer.read(0.5)
    viewer.type(key)
    return viewer.seconds_to_frame()


def _first_picture(clip: object) -> float:
    with Watched([ASCIICAM, clip]) as viewer:
        return viewer.seconds_to_frame()
