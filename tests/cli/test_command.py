"""The command with a pipe on standard output."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from unittest.mock import MagicMock

import pytest
from PIL import Image

from asciicam.cli import build
from asciicam.cli.arguments import SHELLS
from asciicam.cli.modes.playing import make_playlist
from asciicam.cli.parsing import parse
from asciicam.errors import UsageError
from asciicam.options import PAINTING_STYLES
from tests import ROOT
from tests.support.media import COMMAND, asciicam, disc, fails_with
from tests.support.systems import posix_only


def test_a_pipe_gets_every_frame_as_plain_rows(clip):
    done = asciicam(clip, "--cols", 40)
    frames = done.stdout.split("\f\n")
    assert (done.returncode, done.stderr, len(frames)) == (0, "", 50)
    assert all(re.fullmatch(r"([ -~]{40}\n){15}", frame) for frame in frames)


@pytest.mark.parametrize(
    ("depth", "code"), [("truecolor", r"38;2;\d+;\d+;\d+"), ("256", r"38;5;\d+"), ("16", r"(22;3|9)[0-7]")]
)
def test_colour_adds_foreground_codes_only(clip, depth, code):
    coloured = asciicam(clip, "--frames", 2, "--color", depth).stdout
    assert re.search(code, coloured)
    assert re.sub(rf"\x1b\[(0|{code})m", "", coloured) == asciicam(clip, "--frames", 2).stdout


def test_start_frames_loop_and_mirror(clip):
    last = asciicam(clip, "--start", "0:01.96").stdout
    assert "\f" not in last and asciicam(clip, "--start", 99).stdout == last
    assert asciicam(clip, "--start", 1.8, "--loop", "--frames", 60).stdout.count("\f") == 59
    mirrored = asciicam(clip, "--start", 99, "--mirror").stdout
    plain_row, mirrored_row = (text.splitlines()[19] for text in (last, mirrored))
    assert len(mirrored_row.lstrip()) == pytest.approx(len(plain_row.rstrip()), abs=1)
    assert len(mirrored_row.lstrip()) > len(plain_row.lstrip()) + 10


def test_head_ends_it_quietly():
    process = subprocess.Popen([*COMMAND, "--demo", "--loop"], stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    process.stdout.readline()
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_output_can_be_thrown_away():
    for arguments in (["--demo", "--frames", "2"], ["--info"]):
        done = subprocess.run([*COMMAND, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, timeout=120)
        assert (done.returncode, done.stderr) == (0, b"")


def test_a_missing_visual_cpp_runtime_is_one_line(tmp_path):
    module = "onnxruntime_pybind11_state"
    failure = f"raise ImportError('DLL load failed while importing {module}: not found', name='{module}')"
    (tmp_path / "onnxruntime.py").write_text(failure)
    path = os.pathsep.join([str(tmp_path), *sys.path])
    fails_with(asciicam("--demo", env={"PYTHONPATH": path}), "Visual C++")


@posix_only("sending signals")
def test_a_signal_ends_it_even_when_nobody_reads_the_pipe():
    process = subprocess.Popen([*COMMAND, "--demo", "--loop", "--cols", "1000"], stdout=subprocess.PIPE)
    process.stdout.readline()  # the rest of this frame is more than a pipe holds
    process.terminate()
    assert process.wait(20) == 143


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--cols", 40], "required"),
        (["--demo", "--cols", 7], "8 to 1000"),
        (["--demo", "--cell-aspect", "nan"], "0.5 to 4"),
        (["--demo", "--start", "soon"], "M:SS"),
        (["--demo", "--charset", "█"], "ASCII"),
        (["--demo", "-o", "out.avi"], ".mp4"),
        (["--demo", "--webcam"], "not allowed"),
        (["a.jpg", "--demo"], "not allowed"),
        (["--demo", "--size", "80"], "COLSxROWS"),
        (["--demo", "--crop", "0x10+0+0"], "WxH+X+Y"),
        (["--demo", "--zoom", "0.5"], "1 to"),
        (["--demo", "--start", 2, "--end", 2], "later"),
        (["--demo", "--fps", 60, "-o", "a.gif"], "--fps"),
        (["--demo", "--height", 301, "-o", "a.mp4"], "even"),
        (["a.jpg", "b.jpg", "-o", "a.png"], "{name}"),
        (["a.mp4", "b.mp4", "--loop"], "--loop"),
        (["a.mp4", "b.mp4", "--subs", "a.srt"], "--subs"),
    ],
)
def test_usage_errors(arguments, cause):
    fails_with(asciicam(*arguments), cause, status=2)


@pytest.mark.parametrize(
    "line",
    [
        "a.mp4 --height 100",
        "a.mp4 -o a.txt --height 100",
        "a.mp4 -o a.cast --font a.ttf",
        "a.mp4 -o a.png --fps 5",
        "a.mp4 -o a.svg --end 5",
        "a.mp4 -o a.mp4 --transparent",
        "a.mp4 -o a.gif --trim",
        "a.mp4 -o a.gif --audio 1",
        "a.mp4 -o a.mp4 --mute --audio 1",
        "a.mp4 -o a.mp4 --volume 50",
        "a.mp4 -o a.png --fill",
        "a.mp4 -o a.png --print",
        "a.mp4 --cols 40 --fill",
        "a.mp4 --cols 40 --size 40x10",
        "a.mp4 --print --fill",
        "a.mp4 --print --end 2",
        "a.mp4 --print --loop",
        "a.mp4 --print --force",
        "a.mp4 --force",
        "a.mp4 --virtual-camera --trim",
        "a.mp4 --virtual-camera --end 2",
        "a.mp4 -o a.mp4 --virtual-camera",
        "--demo --subs 1",
        "--webcam --audio 1",
        "--info --zoom 1",
        "--info --print",
    ],
)
def test_an_option_that_cannot_apply_is_named(line, capfd):
    last_option = re.findall(r"--[\w-]+", line)[-1]
    with pytest.raises(UsageError, match=last_option):
        parse(line.split())


@pytest.mark.parametrize(
    "line",
    [
        "a.mp4 -o a.png --frames 5 --loop --mute",
        "--info --cols 40 --start 3 -o a.png",
        "--demo --subs off --no-fill --no-transparent",
    ],
)
def test_an_option_that_asks_for_nothing_is_let_through(line, capfd):
    assert parse(line.split()).mode != "viewer"


def test_the_viewer_refuses_trim(terminal):
    assert terminal("--demo", "--trim").until("--trim applies only").finish("") == 2


def test_a_still_has_no_time(tmp_path):
    Image.fromarray(disc()).save(tmp_path / "disc.png")
    fails_with(asciicam(tmp_path / "disc.png", "--fps", 5), "--fps", "still", status=2)


def test_sources_may_stand_among_the_options_or_after_two_dashes(capfd):
    inputs = parse(["a", "--cols", "40", "b", "--", "--demo", "-c"]).inputs
    assert [each.name for each in inputs] == ["a", "b", "--demo", "-c"]


def test_framing_and_time_reach_a_pipe(clip):
    frames = asciicam(clip, "--size", "30x5", "--fill", "--end", 1, "--fps", 4).stdout.split("\f\n")
    assert len(frames) == 4 and all(re.fullmatch(r"(.{30}\n){5}", frame) for frame in frames)
    square = asciicam(clip, "--frames", 1, "--cols", 20, "--crop", "100x100+50+70").stdout
    assert len(square.splitlines()) == 10
    trimmed = asciicam(clip, "--frames", 1, "--trim").stdout.splitlines()
    assert all(row == row.rstrip() for row in trimmed) and any(row[:1].strip() for row in trimmed)


def test_export_options_reach_the_file(clip, tmp_path):
    asciicam(clip, "--height", 120, "--transparent", "-o", tmp_path / "a.png")
    with Image.open(tmp_path / "a.png") as picture:
        assert picture.height == 120 and picture.convert("RGBA").getpixel((0, 0))[3] == 0


@pytest.mark.parametrize("style", PAINTING_STYLES)
def test_a_style_that_paints_brings_its_colour(clip, style, tmp_path):
    arguments = [clip, "--frames", 1, "--cols", 20, "--style", style]
    coloured = asciicam(*arguments, env={"NO_COLOR": ""}).stdout
    asciicam(*arguments, "-o", tmp_path / "a.txt", env={"NO_COLOR": ""})
    assert "48;2;" in coloured and (tmp_path / "a.txt").read_text() == coloured
    plain = asciicam(*arguments, env={"NO_COLOR": "1"}).stdout
    assert plain.strip() and "\x1b" not in plain and asciicam(*arguments, "--color", "none").stdout == plain


def test_a_camera_is_asked_for_the_pixels_that_zoom_and_crop_need(monkeypatch, capfd):
    def opened(line):
        open_source = MagicMock()
        open_source.return_value.still = False
        monkeypatch.setattr(build, "open_source", open_source)
        command = parse(["--webcam", *line.split()])
        build.open_input(command, *command.inputs, 200, print)
        return open_source.call_args.kwargs["cols"], *open_source.return_value.want_width.call_args.args

    assert opened("--zoom 2") == (200, 1600)
    assert opened("--crop 320x240+0+0") == (100, 1600)


def test_a_playlist_says_which_of_two_namesakes_failed(tmp_path):
    paths = [tmp_path / folder / "clip.mp4" for folder in "ab"]
    for path in paths:
        path.parent.mkdir()
        path.write_bytes(b"not a video")
    said = []
    playlist, _ = make_playlist(parse([*map(str, paths), "--virtual-camera"]), 80, print, said.append)
    playlist.wait()
    assert playlist.all_failed
    assert [str(path) in message for path, message in zip(paths, said, strict=True)] == [True, True]


def test_with_no_arguments_it_says_how_to_begin():
    done = asciicam()
    assert done.returncode == 2 and "asciicam --demo" in done.stderr


def test_version():
    assert asciicam("--version").stdout == f"asciicam {version('asciicam')}{os.linesep}"


def test_every_example_in_the_help_parses(capfd):
    examples = re.findall(r"^  asciicam (.*?)(?:  |$)", asciicam("--help").stdout, re.MULTILINE)
    assert examples and all(parse(shlex.split(example)).mode for example in examples)


@pytest.mark.parametrize("shell", SHELLS)
def test_completion_is_offered(shell):
    assert "virtual-camera" in asciicam("--completion", shell).stdout


@pytest.mark.parametrize(
    ("command", "setup"), [("bash --norc", ""), ("zsh -f", "autoload -U compinit; compinit -u -D;")]
)
def test_completion_works_in_the_shell(terminal, tmp_path, command, setup):
    name = command.split()[0]
    if not shutil.which(name):
        pytest.skip(f"needs {name}")
    (tmp_path / "script").write_text(asciicam("--completion", name).stdout)
    (tmp_path / "holiday.mp4").touch()
    shell = terminal(command=command.split(), env={"HISTFILE": os.devnull})
    shell.type(f'{setup} eval "$(cat script)"; PS1=$((6 * 7))ready\n')
    shell.until("42ready").type("asciicam holi\t--sty\tsha\tholi\t")
    assert shell.until("asciicam holiday.mp4 --style shaded holiday.mp4")


def imported(*arguments):
    report = asciicam(*arguments, env={"PYTHONVERBOSE": "1"}).stderr
    return set(re.findall(r"^import '(\w+)", report, re.MULTILINE))


def test_libraries_load_only_when_needed(clip):
    assert not imported("--help") & {"numpy", "cv2", "onnxruntime", "av", "PIL", "rich", "textual"}
    piping = imported(clip, "--frames", 1)
    assert "av" in piping and not piping & {"textual", "keras", "tensorflow"}
    assert not imported(clip, "--print") & {"textual", "rich", "shtab"}


def test_info_tells_where_each_model_runs():
    report = asciicam("--info").stdout
    assert re.search(r"inception .* runs on \w+", report) and "telemetry off" in report
    assert re.search(r"sites: (yt-dlp|not installed)", report)


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")
def test_playing_opens_no_connection_and_writes_no_file(terminal, beeps, tmp_path_factory):
    log = tmp_path_factory.mktemp("trace") / "calls"
    traced = ["strace", "-f", "-o", log, "-e", "trace=%network,%file", sys.executable, "-B", "-m", "asciicam"]
    assert terminal(beeps, command=traced).until("end").finish() == 0
    calls = log.read_text().splitlines()
    assert any(str(beeps) in call for call in calls)
    assert not [call for call in calls if "AF_INET" in call]
    writes = [call for call in calls if re.search(r"O_WRONLY|O_RDWR|O_CREAT|mkdir|rename", call)]
    # PulseAudio's client library makes folders of its own, the first time that any program uses it.
    assert not [call for call in writes if not re.search(r'"/dev/|= -1|mkdir\("[^"]*/pulse', call)]


def test_an_installed_wheel_runs_outside_the_checkout(tmp_path):
    root, site = ROOT, tmp_path / "site"
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=root, check=True)
    [wheel] = tmp_path.glob("*.whl")
    install = [sys.executable, "-m", "pip", "install", "--no-index", "--no-deps"]
    subprocess.run([*install, "--target", site, wheel], check=True)
    Image.fromarray(disc()).save(tmp_path / "disc.png")

    def installed(*command):
        return subprocess.check_output(command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(site)}, text=True)

    models = installed(sys.executable, "-c", "from asciicam.render.catalogue import MODELS; print(MODELS)")
    assert Path(models.strip()) == site / "asciicam/models"
    [command] = site.glob("*/asciicam.exe" if os.name == "nt" else "bin/asciicam")
    assert installed(command, "disc.png") == asciicam(tmp_path / "disc.png").stdout
    installed(command, "disc.png", "--model", "inception", "--cols", "12", "-o", "page.html")
    assert (site / "asciicam/ui/app.tcss").exists()
