"""The real pip, with a folder in place of its index."""

import shutil
import zipfile

import pytest

from asciicam import AsciicamError, Renderer
from asciicam.people import download
from tests.support.media import asciicam, disc, fails_with
from tests.support.person import person


@pytest.fixture
def index(networks, tmp_path, monkeypatch):
    """Gives a function that publishes a wheel. The cache is empty."""
    (folder := tmp_path / "index").mkdir()
    monkeypatch.setattr(download, "folder", lambda: tmp_path / "cache")
    monkeypatch.delenv(download.VARIABLE, raising=False)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(folder))

    def publish(altered=None):
        with zipfile.ZipFile(folder / "mediapipe-0.10.14-py3-none-any.whl", "w") as wheel:
            for name in download.SHA256:
                wheel.writestr(f"mediapipe/modules/{name}", (networks / name).read_bytes() + b"!" * (name == altered))
            wheel.writestr("mediapipe/__init__.py", "")
            info = "mediapipe-0.10.14.dist-info"
            wheel.writestr(f"{info}/METADATA", "Metadata-Version: 2.1\nName: mediapipe\nVersion: 0.10.14\n")
            wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nTag: py3-none-any\n")

    return publish


def kept():
    return sorted(path.name for path in download.folder().iterdir())


def test_only_the_three_networks_are_kept_and_only_a_damaged_one_is_fetched_again(index):
    index()
    said = []
    download.ensure(said.append)
    download.ensure(said.append)
    assert kept() == sorted(download.SHA256) and len(said) == 1 and "36 MB" in said[0]
    (download.folder() / download.DETECTOR).write_bytes(b"cut short")
    download._read_intact.cache_clear()  # as in a later run
    assert download.missing() == [download.DETECTOR]
    download.ensure(said.append)
    assert not download.missing()


def test_each_network_is_hashed_once(networks, monkeypatch):
    hashed = []
    download._read_intact.cache_clear()
    monkeypatch.setattr(download, "_is_intact", lambda name, _: hashed.append(name) or True)
    download.ensure(print)
    Renderer(20, follow=True, cutout=True).render(person())
    assert hashed == list(download.SHA256)


def test_an_altered_network_is_refused_with_the_others(index):
    index(altered=download.SEGMENTER)
    with pytest.raises(AsciicamError, match="SHA-256"):
        download.ensure(print)
    assert not kept()


def test_a_failed_fetch_is_one_line_and_leaves_nothing(index):
    with pytest.raises(AsciicamError, match=r"^cannot fetch .*mediapipe.*ASCIICAM_MODELS$"):
        download.ensure(print)
    assert not kept()


def test_an_interrupted_fetch_leaves_nothing(index, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    index()
    monkeypatch.setattr(zipfile.ZipFile, "read", interrupt)
    with pytest.raises(KeyboardInterrupt):
        download.ensure(print)
    assert not kept()


def test_nothing_is_fetched_without_either_option(index):
    index()
    assert Renderer(20).render(disc()).text.strip()
    assert not download.folder().exists()


def test_a_named_folder_is_used_and_never_filled(networks, tmp_path):
    environment = {download.VARIABLE: str(tmp_path)}
    fails_with(asciicam("--demo", "--print", "--cutout", env=environment), download.VARIABLE, download.DETECTOR)
    assert not list(tmp_path.iterdir())
    shutil.copytree(networks, tmp_path, dirs_exist_ok=True)
    done = asciicam("--demo", "--print", "--cutout", env=environment)
    assert (done.returncode, done.stdout.strip()) == (0, "")
    assert done.stderr.splitlines() == ["asciicam: nobody was found in demo, so the cutout is blank"]
