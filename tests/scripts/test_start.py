"""Setting up with a Python that asciicam does not run on."""

import runpy
import sys

import pytest

from tests import ROOT

SCRIPT = ROOT / "scripts" / "start.py"


@pytest.mark.parametrize("minor", [9, 10, 15])
def test_an_unsupported_python_gets_one_line_and_makes_no_venv(tmp_path, monkeypatch, minor):
    ensure_venv = runpy.run_path(SCRIPT)["ensure_venv"]
    ensure_venv.__globals__.update(VENV=tmp_path / ".venv", BIN=tmp_path / ".venv" / "bin")
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match=r"needs Python 3\.11 to 3\.1[34], not"):
        patch.setattr(sys, "version_info", (3, minor, 0))
        ensure_venv()
    assert not any(tmp_path.iterdir())
