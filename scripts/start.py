"""Set asciicam up in .venv, at the pinned versions, and run it: the demo, or whatever arguments follow.

`--install [EXTRA ...]` only sets it up. This file must run on Pythons that asciicam does not, to say so.
"""

from __future__ import annotations

import os
import platform
import shutil
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROJECT = ROOT / "pyproject.toml"
PINS = ROOT / "constraints.txt"
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
MADE_AT = VENV / "made-at"
VERSION = (ROOT / ".python-version").read_text().strip()
LAUNCHERS = [sys.executable], [f"python{VERSION}"], ["py", f"-{VERSION}"]


def ensure_venv() -> None:
    """One that works is kept, whichever Python runs this. None is made with a Python that cannot work."""
    if _suits([str(BIN / "python")]) and not _has_moved():
        return
    python = next(filter(_suits, LAUNCHERS), None)
    if python is None:
        sys.exit(f"asciicam needs Python {VERSION}, not {platform.python_version()}; install it, and try again")
    try:
        subprocess.check_call([*python, "-m", "venv", "--clear", str(VENV)])
    except (subprocess.CalledProcessError, KeyboardInterrupt):
        shutil.rmtree(VENV, ignore_errors=True)  # with a Python but no pip, it would be kept and never work
        sys.exit(f"{VENV} could not be made; the lines above say why")
    MADE_AT.write_bytes(bytes(VENV))


def install(extras: list[str]) -> None:
    stamp = VENV / "-".join(["installed", *extras])
    if stamp.exists() and stamp.stat().st_mtime >= max(PROJECT.stat().st_mtime, PINS.stat().st_mtime):
        return
    # By a relative name, since uv splits this option at spaces.
    pinned = ["--constraint", PINS.name]
    print(f"Setting asciicam up in {VENV}. This is done once, and may take a minute.", file=sys.stderr)
    _python("-m", "pip", "install", "--quiet", "--disable-pip-version-check", *pinned, "uv")
    project = f".[{','.join(extras)}]" if extras else "."
    _python("-m", "uv", "pip", "install", "--python", str(VENV), "--compile-bytecode", *pinned, "--editable", project)
    stamp.touch()


def main(arguments: list[str]) -> int:
    ensure_venv()
    if arguments[:1] == ["--install"]:
        install(arguments[1:])
        return 0
    install([])
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for asciicam to handle
    return subprocess.call([str(BIN / "asciicam"), *(arguments or ["--demo"])])


def _has_moved() -> bool:
    """Its commands hold the path at which it was made."""
    return MADE_AT.exists() and MADE_AT.read_bytes() != bytes(VENV)


def _suits(python: list[str]) -> bool:
    try:
        answer = subprocess.run([*python, "--version"], capture_output=True, text=True, cwd=ROOT)
    except OSError:
        return False
    return answer.stdout.startswith(f"Python {VERSION}.")


def _python(*arguments: str) -> None:
    if subprocess.call([str(BIN / "python"), *arguments], cwd=ROOT, stdin=subprocess.DEVNULL):
        sys.exit("asciicam could not be installed; the lines above say why")


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
