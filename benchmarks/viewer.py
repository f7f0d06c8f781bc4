"""The viewer, beside mpv and timg."""

import subprocess
import sys
import time
from collections.abc import Iterable, Iterator
from itertools import product
from pathlib import Path
from statistics import median

from benchmarks.footage import Footage
from benchmarks.library import STYLES
from benchmarks.process import ASCIICAM, SETTLING_SECONDS, Usage, Watched
from benchmarks.stand_in_camera import SLOW_PERIOD
from benchmarks.terminals import shares, tmux, xterm

LIBRARIES = "import av, cv2, numpy, onnxruntime, textual.app"
AUTOMATIC_STYLE = "glow"
ROUNDS = 3  # in which the players take turns, since a shared machine's speed wanders


def whole_machine(footage: Footage) -> Iterator[list[str]]:
    yield ["720p30 at 120x35", "Terminal", "Player", "Its CPU share", "The terminal's", "Of mpv's", "Of timg's"]
    clips = {"moving": footage} | ({"seated": Footage(footage.seated)} if footage.seated else {})
    for (title, source), terminal in product(clips.items(), (xterm, tmux)):
        styles = STYLES if source is footage else (AUTOMATIC_STYLE,)
        players = _players(source.clip((1280, 720), 30, 10), styles)
        rounds = [{name: shares(terminal, each, (120, 35)) for name, each in players.items()} for _ in range(ROUNDS)]
        used = {name: sorted((each[name] for each in rounds), key=sum)[ROUNDS // 2] for name in players}
        for name, both in used.items():
            figures = [*both, both.total / used["mpv"].total, both.total / used["timg"].total]
            yield [title, terminal.__name__, name, *(f"{figure:.2f}" for figure in figures)]


def at_full_speed(footage: Footage) -> Iterator[list[str]]:
    yield ["720p60 at 200x58", "Frames a second", "CPU share", "kB a second"]
    for name, command in _players(footage.clip((1280, 720), 60, 10), STYLES).items():
        cpu, sent, frames, _ = steady_usage(command)
        yield [name, f"{frames:.1f}" if frames else "", f"{cpu:.2f}", f"{sent:,.0f}"]


def waits(footage: Footage) -> Iterator[list[str]]:
    yield ["Viewer at 200x58", "Result"]
    for style in STYLES:
        sent = steady_usage([ASCIICAM, footage.noisy_still(), "--style", style]).kilobytes_a_second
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
        rounds = [[steady_usage(each, size).cpu_share for each in (command, [*command, *both])] for _ in range(ROUNDS)]
        without, watched = map(median, zip(*rounds, strict=True))
        shares = [f"{share:.2f}" for share in (without, watched, watched - without)]
        yield [f"{title}: CPU share", f"{size[0]}x{size[1]}", *shares]
    without, watched = _camera_delay(), _camera_delay(*both)
    delays = [f"{1000 * delay:.0f} ms" for delay in (without, watched, watched - without)]
    yield ["From a stand-in camera to its bytes", "200x58", *delays]


def _players(clip: Path, styles: Iterable[str]) -> dict[str, list[object]]:
    peers: dict[str, list[object]] = {
        "mpv": ["mpv", "--really-quiet", "--loop", "--vo=tct", "--profile=sw-fast", clip],
        "timg": ["timg", "-p", "h", "-V", "--loops=-1", clip],
    }
    return peers | {style: [ASCIICAM, clip, "--loop", "--style", style] for style in styles}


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


def steady_usage(command: list[object], size: tuple[int, int] = (200, 58)) -> Usage:
    with Watched(command, size) as player:
        player.read(SETTLING_SECONDS)
        return player.usage()


def _response(viewer: Watched, key: str) -> float:
    viewer.read(0.5)
    viewer.type(key)
    return viewer.seconds_to_frame()


def _first_picture(clip: object) -> float:
    with Watched([ASCIICAM, clip]) as viewer:
        return viewer.seconds_to_frame()
