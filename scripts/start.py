"""Set asciicam up in .venv, at the pinned versions, and run it: the demo, or whatever arguments follow.

`--install [EXTRA ...]` only sets it up. This file must run on Pythons that asciicam does not, to say so.
"""

from __future__ import annotations

import os
import platform
import re
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROJECT = ROOT / "pyproject.toml"
PINS = ROOT / "constraints.txt"
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
NEWEST_ON_INTEL_MAC = 13  # ONNX Runtime's last release for them has no wheel for a later Python


def supported_minors(intel_mac: bool) -> range:
    """The versions of Python 3 that asciicam runs on."""
    stated = re.search(r'requires-python = ">=3\.(\d+),<3\.(\d+)"', PROJECT.read_text())
    assert stated
    return range(int(stated[1]), NEWEST_ON_INTEL_MAC + 1 if intel_mac else int(stated[2]))


def ensure_venv() -> None:
    """One that works is kept, whichever Python runs this. None is made with a Python that cannot work."""
    minors = supported_minors(sys.platform == "darwin" and platform.machine() == "x86_64")
    if _venv_minor() in minors:
        return
    if sys.version_info[1] not in minors:
        example = f"py -3.{minors[-1]} scripts/start.py" if os.name == "nt" else f"make run PYTHON=python3.{minors[-1]}"
        needed = f"Python 3.{minors[0]} to 3.{minors[-1]}"
        sys.exit(f"asciicam needs {needed}, not {platform.python_version()}; install one, and use `{example}`")
    venv.create(VENV, clear=True, symlinks=os.name != "nt", with_pip=True)


def install(extras: list[str]) -> None:
    stamp = VENV / "-".join(["installed", *extras])
    if stamp.exists() and stamp.stat().st_mtime >= max(PROJECT.stat().st_mtime, PINS.stat().st_mtime):
        return
    # By a relative name, since uv splits this option at spaces.
    pinned = ["--quiet", "--constraint", PINS.name]
    _python("-m", "pip", "install", "--disable-pip-version-check", *pinned, "uv")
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


def _venv_minor() -> int | None:
    try:
        return int(subprocess.check_output([str(BIN / "python"), "-c", "import sys; print(sys.version_info[1])"]))
    except (OSError, subprocess.CalledProcessError):
        return None


def _python(*arguments: str) -> None:
    if subprocess.call([str(BIN / "python"), *arguments], cwd=ROOT, stdin=subprocess.DEVNULL):
        sys.exit("asciicam could not be installed; the lines above say why")


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
