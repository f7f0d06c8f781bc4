"""The command with a pipe on standard output."""

import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from PIL import Image

from tests.media import COMMAND, asciicam, disc, fails_with
from tests.systems import posix_only


def test_a_pipe_gets_every_frame_as_plain_rows(clip):
    done = asciicam(clip, "--cols", 40)
    frames = done.stdout.split("\f\n")
    assert (done.returncode, done.stderr, len(frames)) == (0, "", 50)
    assert all(re.fullmatch(r"([ -~]{40}\n){15}", frame) for frame in frames)


@pytest.mark.parametrize(
    ("depth", "code"), [("truecolor", r"38;2;\d+;\d+;\d+"), ("256", r"38;5;\d+"), ("16", r"[39][0-7]")]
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
    process = subprocess.Popen([*COMMAND, "--demo", "--loop"], stdout=subprocess.PIPE)
    process.stdout.readline()
    time.sleep(0.5)
    process.terminate()
    assert process.wait(20) == 143


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "required"),
        (["--demo", "--cols", 7], "8 to 1000"),
        (["--demo", "--cell-aspect", "nan"], "0.5 to 4"),
        (["--demo", "--start", "soon"], "M:SS"),
        (["--demo", "--charset", "█"], "ASCII"),
        (["--demo", "-o", "out.avi"], ".mp4"),
        (["--demo", "--webcam"], "not allowed"),
    ],
)
def test_usage_errors(arguments, cause):
    fails_with(asciicam(*arguments), cause, status=2)


def imported(*arguments):
    report = asciicam(*arguments, env={"PYTHONVERBOSE": "1"}).stderr
    return set(re.findall(r"^import '(\w+)", report, re.MULTILINE))


def test_libraries_load_only_when_needed(clip):
    assert not imported("--help") & {"numpy", "cv2", "onnxruntime", "av", "PIL", "rich", "textual"}
    piping = imported(clip, "--frames", 1)
    assert "av" in piping and not piping & {"textual", "keras", "tensorflow"}


def test_info_tells_where_each_model_runs():
    report = asciicam("--info").stdout
    assert re.search(r"inception .* runs on \w+", report) and "telemetry off" in report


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
    root, site = Path(__file__).parent.parent, tmp_path / "site"
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=root, check=True)
    [wheel] = tmp_path.glob("*.whl")
    install = [sys.executable, "-m", "pip", "install", "--no-index", "--no-deps"]
    subprocess.run([*install, "--target", site, wheel], check=True)
    Image.fromarray(disc()).save(tmp_path / "disc.png")

    def installed(*command):
        return subprocess.check_output(command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(site)}, text=True)

    models = installed(sys.executable, "-c", "from asciicam.render.models import MODELS; print(MODELS)")
    assert Path(models.strip()) == site / "asciicam/models"
    [command] = site.glob("*/asciicam.exe" if os.name == "nt" else "bin/asciicam")
    assert installed(command, "disc.png") == asciicam(tmp_path / "disc.png").stdout
    installed(command, "disc.png", "--model", "inception", "--cols", "12", "-o", "page.html")
    assert (site / "asciicam/ui/app.tcss").exists()
