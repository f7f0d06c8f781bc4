"""Marks for tests that need one kind of system."""

import os

import pytest

WINDOWS = os.name == "nt"
windows_only = pytest.mark.skipif(not WINDOWS, reason="needs Windows")


def posix_only(what):
    return pytest.mark.skipif(WINDOWS, reason=f"POSIX only: {what}")
