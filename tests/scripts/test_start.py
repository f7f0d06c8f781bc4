"""Setting up, whichever Python runs the script."""

import runpy
import subprocess
import sys

import pytest

from tests import ROOT

OTHER_PYTHON = [sys.executable, "-c", "print('Python 3.15.1')"]


@pytest.fixture
def start(tmp_path):
    names = runpy.run_path(ROOT / "scripts" / "start.py")["ensure_venv"].__globals__
    names.update(VENV=tmp_path / ".venv", BIN=tmp_path / ".venv" / names["BIN"].name)
    names.update(MADE_AT=names["VENV"] / "made-at")
    return names


def test_without_a_suitable_python_there_is_one_line_and_no_venv(start, tmp_path):
    start["LAUNCHERS"] = [OTHER_PYTHON, ["no-such-python"]]
    with pytest.raises(SystemExit, match=r"needs Python 3\.14, not"):
        start["ensure_venv"]()
    assert not any(tmp_path.iterdir())


def test_the_first_suitable_python_makes_the_venv(start, monkeypatch):
    commands = []
    start["LAUNCHERS"] = [OTHER_PYTHON, ["no-such-python"], [sys.executable]]
    start["VENV"].mkdir()
    monkeypatch.setattr("subprocess.check_call", commands.append)
    start["ensure_venv"]()
    assert commands == [[sys.executable, "-m", "venv", "--clear", str(start["VENV"])]]


def test_a_venv_is_made_again_only_if_it_has_moved(start, monkeypatch, tmp_path):
    commands = []
    start["_suits"] = lambda _: True
    start["VENV"].mkdir()
    monkeypatch.setattr("subprocess.check_call", commands.append)
    start["ensure_venv"]()  # the user's own
    assert not commands
    start["MADE_AT"].write_bytes(bytes(tmp_path / "elsewhere" / ".venv"))
    start["ensure_venv"]()
    start["ensure_venv"]()
    assert len(commands) == 1


@pytest.mark.parametrize("failure", [subprocess.CalledProcessError(1, "venv"), KeyboardInterrupt()], ids=repr)
def test_a_half_made_venv_is_not_left_for_the_next_run(start, monkeypatch, failure):
    def fail_midway(_):
        start["BIN"].mkdir(parents=True)
        raise failure

    monkeypatch.setattr("subprocess.check_call", fail_midway)
    with pytest.raises(SystemExit, match="could not be made"):
        start["ensure_venv"]()
    assert not start["VENV"].exists()
