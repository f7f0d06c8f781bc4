"""Which camera is meant, against stand-ins for Linux's device files."""

import os

import pytest

from asciicam.cli.parsing import parse
from asciicam.sources.camera import discovery
from asciicam.sources.opening import open_source

pytestmark = pytest.mark.skipif(os.name == "nt", reason="POSIX only: device files")


@pytest.fixture(autouse=True)
def system(monkeypatch, tmp_path):
    """Camera 0 was not given to this container, and node 1 is its metadata."""
    for number, index in {0: 0, 1: 1, 10: 0, 2: 0}.items():
        (node := tmp_path / f"sys/video{number}").mkdir(parents=True)
        (node / "name").write_text("Desk\n")
        (node / "index").write_text(f"{index}\n")
        if number:
            (tmp_path / node.name).touch()
    for name, value in {"SYSFS": node.parent, "DEVICES": tmp_path, "SYSTEM": "linux"}.items():
        monkeypatch.setattr(discovery, name, value)


def opened(*arguments):
    with open_source(parse(["--webcam", *map(str, arguments)]).inputs[0], print) as source:
        return source.name


def test_a_camera_by_its_path(tmp_path, capsys):
    (tmp_path / "usb-Desk").symlink_to("video10")
    assert opened(tmp_path / "usb-Desk") == opened(tmp_path / "video10") == opened(10) == "camera 10"
    with pytest.raises(SystemExit):
        opened(tmp_path / "sys/video2")
    assert "such as /dev/video2" in capsys.readouterr().err


def test_the_first_camera_that_exists():
    assert opened() == "camera 2"
