"""The user's own defaults, in a TOML file."""

import subprocess
import sys

import pytest

from asciicam.cli.arguments import grammar
from asciicam.cli.config import KEYS
from asciicam.cli.parsing import parse
from asciicam.errors import UsageError
from tests.support.media import asciicam, fails_with


@pytest.fixture
def config(tmp_path, monkeypatch, capfd):
    monkeypatch.setenv("ASCIICAM_CONFIG", str(tmp_path / "config.toml"))
    return tmp_path / "config.toml"


def test_the_command_line_overrides_them(config):
    config.write_text('style = "shaded"\ncols = 40\nspaced = true\ncell-aspect = 1.5\ncolor = 256')
    args = parse(["--demo"])
    assert (args.style, args.cols, args.spaced, args.cell_aspect, args.color) == ("shaded", 40, True, 1.5, "256")
    args = parse(["--demo", "--style", "lines", "--size", "20x10", "--no-spaced", "--color", "auto"])
    assert (args.style, args.cols, args.size, args.spaced, args.color) == ("lines", None, (20, 10), False, "auto")


def test_one_that_cannot_apply_is_not_used(config):
    config.write_text("height = 301\nfps = 60\ntrim = true\nfill = true\nloop = true\nvolume = 5")

    def used(*arguments):
        args = parse(["a.mp4", *arguments])
        return {name for name in ("height", "fps", "trim", "fill", "loop") if getattr(args, name)}

    assert used() == {"fps", "trim"}
    assert used("-o", "a.png", "--size", "20x10") == {"height", "trim", "fill"}
    assert used("-o", "a.gif") == {"height"}
    assert used("-o", "a.mp4") == {"fps"}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_as_windows_saves_it(config, encoding):
    config.write_bytes("\r\n# é\r\ncols = 40\r\n\r\n".encode(encoding))
    assert parse(["--demo"]).cols == 40


def test_a_path_is_taken_from_the_files_folder(config):
    config.write_text('font = "mono.ttf"\nmodel = "inception"')
    (config.parent / "mono.ttf").touch()
    args = parse(["--demo", "-o", "a.png"])
    assert (args.font, args.model) == (config.parent / "mono.ttf", "inception")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('stlye = "lines"', "stlye .*did you mean style"),
        ('colour = "256"', "colour .*did you mean color"),
        ('style = "shadde"', "style .*did you mean shaded"),
        ("cols = 4", "cols .*8 to 1000"),
        ("cols = true", "cols "),
        ('charset = ["a"]', "charset "),
        ('mute = "yes"', "mute .*true or false"),
        ("no-mirror = true", "mirror = false"),
        ("force = true", "force cannot be a default"),
        ('output = "a.png"', "output cannot be a default"),
        ("subs = 2", "subs .*off"),
        ('model = "compcat"', "model "),
        ('cols = 40\nsize = "20x10"', "cols and size"),
        ("[asciicam]\ncols = 40", "asciicam .*heading"),
        ("cols = 40\nstyle = shaded\nmute = true", "style = shaded.*line 2"),
        ("cols = 40\ncols = 50", "cols = 50"),
        ("#" * 200_000, "limit"),
    ],
    ids=lambda text: text[:20],
)
def test_a_mistake_is_named_with_its_key(config, text, words):
    config.write_text(text)
    with pytest.raises(UsageError, match=rf"config\.toml.*{words}"):
        parse(["--demo"])


def test_every_key_is_an_option():
    assert all(f"--{key}" in grammar().format_help() for key in KEYS)


def test_a_mistake_is_one_line_and_spares_the_help_and_the_library(config):
    config.write_text('"c\\nols" = 40')
    fails_with(asciicam("--demo"), str(config), status=2)
    assert asciicam("--help").returncode == asciicam("--version").returncode == 0
    subprocess.run([sys.executable, "-c", "import asciicam; assert asciicam.Renderer().cols == 100"], check=True)


@pytest.mark.skipif(sys.platform != "linux", reason="Linux's usual place")
def test_it_is_found_in_the_usual_place_which_info_names(tmp_path):
    file = tmp_path / "asciicam/config.toml"
    env = {"ASCIICAM_CONFIG": "", "XDG_CONFIG_HOME": str(tmp_path)}
    assert f"{file} (not there" in asciicam("--info", env=env).stdout
    file.parent.mkdir()
    file.write_text("cols = 12")
    assert len(asciicam("--demo", "--frames", 1, env=env).stdout.split("\n")[0]) == 12


def test_a_file_that_is_named_must_be_there(config):
    fails_with(asciicam("--demo", "--frames", 1), str(config), "ASCIICAM_CONFIG", status=2)
