"""`asciicam --info`."""

import os
import platform
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import BinaryIO

import av
import cv2
import onnxruntime

from asciicam.cli import config
from asciicam.cli.arguments import grammar
from asciicam.cli.command import Command
from asciicam.errors import printable
from asciicam.options import SHIPPED_MODELS, Device
from asciicam.outputs.pipe import Pipe
from asciicam.playback.understudy import keeps_up
from asciicam.render.catalogue import COMPLETE, ON_A_GPU, files, open_network
from asciicam.render.renderer import Renderer
from asciicam.sources.camera import discovery
from asciicam.ui.terminal import environment

USUAL_GRID = 80, 22
USUAL_RATE = 24

# Each by the package that only it brings.
EXTRAS = {
    "cuda": "nvidia-cudnn-cu13",
    "webgpu": "onnxruntime-ep-webgpu",
    "virtual-camera": "pyvirtualcam",
    "sites": "yt-dlp",
    "train": "tensorflow",
}


def run(command: Command, output: BinaryIO) -> int:
    paths = [path for name in dict.fromkeys([*SHIPPED_MODELS, command.first_model]) for path in files(name)]
    sections = {
        "Versions": _versions(),
        "Extras": [_extra(*each) for each in EXTRAS.items()],
        "Defaults": [_defaults()],
        "Models": [*_models(paths, command.device), _automatic(command.device)],
        "Cameras": [f"{number}: {name}" for number, name in discovery.names().items()] or ["none found"],
        "Terminal": _terminal(output.fileno()),
    }
    text = "\n".join(
        f"{title}\n" + "".join(f"  {printable(line)}\n" for line in lines) for title, lines in sections.items()
    )
    Pipe(output).append(text.encode(errors="replace"))
    return 0


def _versions() -> list[str]:
    return [
        f"asciicam {version('asciicam')}, Python {platform.python_version()}, {platform.system()} {platform.machine()}",
        f"ONNX Runtime {onnxruntime.__version__} (telemetry off), OpenCV {cv2.__version__},"
        f" PyAV {av.__version__}, Textual {version('textual')}",
    ]


def _extra(name: str, package: str) -> str:
    try:
        return f"{name}: {package} {version(package)}"
    except PackageNotFoundError:
        return f"{name}: not installed"


def _defaults() -> str:
    file = config.path()
    if not file.exists():
        return f"{file} (not there; make it to set your own)"
    keys = [name.replace("_", "-") for name in config.read(grammar())]
    return f"{file} (sets {', '.join(keys) or 'nothing'})"


def _models(paths: list[Path], device: Device) -> list[str]:
    lines = []
    reasons: dict[str, set[str]] = {}
    for path in paths:
        network = open_network(path, device)
        size = f"{path.stat().st_size / 1000:,.0f} kB"
        lines.append(f"{network.name} ({network.role}, {size}) runs on {network.device}")
        for gpu, reason in network.placement.passed_over.items():
            reasons.setdefault(f"{gpu}: {reason}", set()).add(network.name)
    return lines + [f"{' and '.join(sorted(names))} not on {reason}" for reason, names in reasons.items()]


def _automatic(device: Device) -> str:
    renderer = Renderer(model=ON_A_GPU, device=device)
    cols, rows = USUAL_GRID
    if device != "cpu" and keeps_up(renderer, cols * rows, 1 / USUAL_RATE, needs_gpu=True):
        return f"auto: {ON_A_GPU} for lines in the viewer and in calls, while it keeps up; {COMPLETE} elsewhere"
    return f"auto: {COMPLETE}, since no GPU runs {ON_A_GPU} at {USUAL_RATE} frames a second in {cols}x{rows} cells"


def _terminal(output: int) -> list[str]:
    if not environment.is_terminal(output):
        return ["none: standard output is a pipe or a file"]
    cols, rows = os.get_terminal_size(output)
    colours = environment.colour_depth() if environment.wants_colour() else "none, because NO_COLOR is set"
    return [f"{os.environ.get('TERM', 'unnamed')}, {cols}x{rows}, colours: {colours}"]
