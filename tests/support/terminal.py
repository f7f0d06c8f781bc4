"""A pseudo-terminal with an emulator behind it."""

import fcntl
import os
import pty
import re
import select
import signal
import struct
import subprocess
import sys
import termios
import time

import pyte

from tests.support.media import COMMAND

PATIENCE = 30
KITTY_KEYBOARD = re.compile(rb"\x1b\[[<>]\d*u")  # pyte would print the `u`


class Terminal:
    def __init__(self, arguments, folder, size=(80, 24), env=None, stdin=None, command=COMMAND, script=None):
        command = [sys.executable, "-c", script] if script else command
        self.master, self.device = pty.openpty()
        self.modes, self.output = termios.tcgetattr(self.device), b""
        self.screen = pyte.Screen(*size)
        self.stream = pyte.ByteStream(self.screen)
        self.resize(*size)
        environment = {
            "PATH": os.environ["PATH"],
            "PYTHONPATH": os.environ.get("PYTHONPATH", ""),
            "ASCIICAM_CONFIG": os.devnull,
            "LANG": "C.UTF-8",
            "TERM": "xterm-256color",
            "COLORTERM": "truecolor",
        }
        self.process = subprocess.Popen(
            [*command, *map(str, arguments)],
            stdin=stdin or self.device,
            stdout=self.device,
            stderr=self.device,
            cwd=folder,
            env=environment | (env or {}),
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(1, termios.TIOCSCTTY, 0),
        )

    def resize(self, cols, rows):
        self.screen.resize(rows, cols)
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("4H", rows, cols, 0, 0))

    def type(self, keys):
        os.write(self.master, keys.encode())

    def read(self, seconds=0.02):
        """True if anything came."""
        if not select.select([self.master], [], [], seconds)[0]:
            return False
        chunk = os.read(self.master, 1 << 16)
        self.output += chunk
        self.stream.feed(KITTY_KEYBOARD.sub(b"", chunk))
        return True

    def until(self, wanted):
        """Wait for some text on the screen, or for a function to be true."""
        deadline = time.monotonic() + PATIENCE
        while not (wanted() if callable(wanted) else wanted in self.text):
            assert time.monotonic() < deadline, f"never saw {wanted}:\n{self.text}"
            self.read()
        return self

    def finish(self, how="q"):
        """Type a key, send a signal, or just wait; then give the exit status."""
        if isinstance(how, signal.Signals):
            self.process.send_signal(how)
        elif how:
            self.type(how)
        self.until(lambda: self.process.poll() is not None)
        while self.read(0):
            pass
        return self.process.returncode

    @property
    def text(self):
        return "\n".join(self.screen.display)

    @property
    def picture(self):
        return self.screen.display[:-2]

    @property
    def restored(self):
        pairs = [(b"?25h", b"?25l"), (b"?1049l", b"?1049h"), (b"?1000l", b"?1000h"), (b"?2026l", b"?2026h")]
        undone = all(self.output.rfind(off) >= self.output.rfind(on) for off, on in pairs)
        return undone and termios.tcgetattr(self.device) == self.modes

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self.master)
        os.close(self.device)
