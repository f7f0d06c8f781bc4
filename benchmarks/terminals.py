"""A player in a real terminal, and the CPU time that the two take together. Linux only."""

import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import NamedTuple

from asciicam.arrays import Size
from benchmarks.process import SETTLING_SECONDS, TIMED_SECONDS, Watched, cpu_seconds

XTERM_FONT = ["-fa", "DejaVu Sans Mono", "-fs", "10"]
SCREEN = "2560x1440x24"
TMUX_SETTINGS = """
set -g status off
set -g default-terminal tmux-256color
set -as terminal-features ',*:RGB'
"""


class Shares(NamedTuple):
    """Of one core."""

    player: float
    terminal: float

    @property
    def total(self) -> float:
        return self.player + self.terminal


class Running(NamedTuple):
    player: int  # its process
    terminal: list[int]
    wait: Callable[[float], object]


type Terminal = Callable[[list[str], Size], AbstractContextManager[Running]]


def shares(terminal: Terminal, command: list[object], size: Size) -> Shares:
    with terminal(list(map(str, command)), size) as running:
        processes = [running.player, *running.terminal]
        before = list(map(cpu_seconds, processes))
        running.wait(TIMED_SECONDS)
        player, *others = (cpu_seconds(process) - earlier for process, earlier in zip(processes, before, strict=True))
    return Shares(player / TIMED_SECONDS, sum(others) / TIMED_SECONDS)


@contextmanager
def xterm(command: list[str], size: Size) -> Iterator[Running]:
    """With the X server that draws for it."""
    with x_server(SCREEN) as (display, server):
        options = ["-display", display, "-geometry", "{}x{}".format(*size), "-bg", "black", "-fg", "white"]
        with _started(["xterm", *options, *XTERM_FONT, "-tn", "xterm-256color", "-e", *command]) as window:
            time.sleep(SETTLING_SECONDS)
            player = int(Path(f"/proc/{window.pid}/task/{window.pid}/children").read_text())
            yield Running(player, [window.pid, server], time.sleep)


@contextmanager
def tmux(command: list[str], size: Size) -> Iterator[Running]:
    """Attached to a pseudo-terminal, whose reading is not counted."""
    with tempfile.TemporaryDirectory() as folder:
        settings = Path(folder, "tmux.conf")
        settings.write_text(TMUX_SETTINGS)
        own_tmux = ["tmux", "-u", "-S", f"{folder}/socket", "-f", str(settings)]
        with Watched([*own_tmux, "new-session", *command], size) as client:
            try:
                client.read(SETTLING_SECONDS)
                answer = subprocess.check_output([*own_tmux, "display", "-p", "#{pane_pid} #{pid}"])
                player, server = map(int, answer.split())
                yield Running(player, [server], client.read)
            finally:
                subprocess.run([*own_tmux, "kill-server"], check=True)


@contextmanager
def x_server(screen: str, *options: str) -> Iterator[tuple[str, int]]:
    """One with no monitor: the name of its display, and its process."""
    with _started(["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", screen, *options]) as server:
        assert server.stdout
        yield f":{server.stdout.readline().strip()}", server.pid


@contextmanager
def _started(command: list[str]) -> Iterator[subprocess.Popen[str]]:
    environment = os.environ | {"COLORTERM": "truecolor", "LC_ALL": "C.UTF-8"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        try:
            yield process
        finally:
            process.terminate()
