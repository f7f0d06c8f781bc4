"""A player in a pseudo-terminal that reads as fast as it can, watched from outside. Linux only."""

import fcntl
import os
import pty
import select
import struct
import subprocess
import sys
import termios
import time
from pathlib import Path
from typing import NamedTuple, Self

from asciicam.arrays import Size

ASCIICAM = str(Path(sys.executable).with_name("asciicam"))
FRAME_MARK = b"\x1b[?2026h"  # this terminal answers no queries, so only the picture is sent between these
SETTLING_SECONDS = 3
TIMED_SECONDS = 5


class Usage(NamedTuple):
    cpu_share: float
    kilobytes_a_second: float
    frames_a_second: float
    peak_megabytes: float


class Watched:
    def __init__(self, command: list[object], size: Size = (200, 58)) -> None:
        self._master, device = pty.openpty()
        fcntl.ioctl(device, termios.TIOCSWINSZ, struct.pack("4H", size[1], size[0], 8 * size[0], 16 * size[1]))
        self._process = subprocess.Popen(
            list(map(str, command)),
            env=os.environ | {"TERM": "xterm-256color", "COLORTERM": "truecolor"},
            preexec_fn=lambda: os.login_tty(device),
            pass_fds=[device],
        )
        os.close(device)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._process.wait()
        os.close(self._master)

    def read(self, seconds: float) -> bytes:
        output = bytearray()
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0:
            if select.select([self._master], [], [], left)[0]:
                output += os.read(self._master, 1 << 20)
        return bytes(output)

    def type(self, keys: str) -> None:
        os.write(self._master, keys.encode())

    def seconds_to_frame(self) -> float:
        started = time.perf_counter()
        while FRAME_MARK not in os.read(self._master, 1 << 20):
            pass
        return time.perf_counter() - started

    def usage(self, seconds: float = TIMED_SECONDS) -> Usage:
        cpu_before = cpu_seconds(self._process.pid)
        output = self.read(seconds)
        return Usage(
            cpu_share=(cpu_seconds(self._process.pid) - cpu_before) / seconds,
            kilobytes_a_second=len(output) / 1000 / seconds,
            frames_a_second=output.count(FRAME_MARK) / seconds,
            peak_megabytes=self.megabytes("VmHWM"),
        )

    def megabytes(self, field: str) -> float:
        status = Path(f"/proc/{self._process.pid}/status").read_text()
        kibibytes = int(status.partition(f"{field}:")[2].split()[0])
        return kibibytes * 1024 / 1e6


def cpu_seconds(process: int) -> float:
    fields = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
    user_ticks, system_ticks = fields[11:13]
    return (int(user_ticks) + int(system_ticks)) / os.sysconf("SC_CLK_TCK")
