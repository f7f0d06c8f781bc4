"""The screenshots in the docs: `python -m benchmarks.screenshots [NAME...]`. Each is a command, run in a real xterm.

Needs Xvfb, xterm, the Hack font, ffmpeg, ffplay, tmux, fzf and fastfetch.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageGrab
from skimage import data

from benchmarks.gallery import FOLDER
from benchmarks.terminals import x_server

SETTLING_SECONDS = 5
SCREEN = "1400x700x24"
QUALITY = 85
# The grey border is what tells the window from the black screen around it.
XTERM = "xterm -fa Hack -fs 10 -bg black -fg gray90 -b 6 -bw 1 -bd gray40 -tn xterm-256color"
SLOW_ZOOM = "scale=2400:-1,crop=2400:1350,zoompan=z=1+on/2000:x=iw/2-iw/zoom/2:y=ih/2-ih/zoom/2:d=500:s=1280x720"
SUBTITLES = "1\n00:00:00,000 --> 00:00:20,000\nI have not been fed since breakfast.\n"


class Window(NamedTuple):
    geometry: str  # columns and rows, and its place in pixels
    command: str


SHOTS = {
    "first": [
        Window("84x28+0+0", "asciicam photos/coffee.png"),
        Window("66x28+700+0", "asciicam photos/astronaut.png --follow --cutout"),
    ],
    "film": [Window("100x31+0+0", "asciicam film.mkv")],
    "tmux": [
        Window(
            "100x20+0+0",
            "tmux -S tmux -f /dev/null -T RGB set -g status-right '' ';' set -g destroy-unattached ';'"
            " new -n films 'asciicam film.mkv' ';' split-window -h 'COLORTERM=truecolor asciicam film.mkv'",
        )
    ],
    "fastfetch": [
        Window(
            "96x20+0+0",
            "asciicam photos/horse.png --cols 44 --trim --tint amber -o logo.txt;"
            " fastfetch --file-raw logo.txt --structure OS:Shell:Locale:Break:Colors; sleep 60",
        )
    ],
    "fzf": [Window("96x22+0+0", "cd photos; fzf --query c --preview-window 70% --preview 'asciicam --print -- {}'")],
    "screen": [
        Window(
            "70x24+620+0",
            "ffplay -v error -noborder -left 0 -top 0 photos/coffee.png &"
            " ffmpeg -nostdin -v error -f x11grab -framerate 15 -video_size 600x400 -i $DISPLAY"
            " -c:v rawvideo -f nut - | asciicam -",
        )
    ],
}


def main(names: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        _make_inputs(Path(folder))
        for name in names or SHOTS:
            _screenshot(SHOTS[name], Path(folder)).save(FOLDER / f"{name}.webp", quality=QUALITY)


def _make_inputs(folder: Path) -> None:
    pictures = {
        "astronaut": data.astronaut(),
        "cat": data.chelsea(),
        "coffee": data.coffee(),
        "horse": data.horse() * np.uint8(255),
    }
    (folder / "photos").mkdir()
    for name, picture in pictures.items():
        Image.fromarray(picture).save(folder / "photos" / f"{name}.png")
    film = f"ffmpeg -v error -i photos/cat.png -vf {SLOW_ZOOM} -preset ultrafast -pix_fmt yuv420p film.mkv"
    subprocess.check_call(film.split(), cwd=folder)
    (folder / "film.srt").write_text(SUBTITLES)


def _screenshot(windows: list[Window], folder: Path) -> Image.Image:
    with x_server(SCREEN, "-nocursor") as (display, _):
        environment = os.environ | {"DISPLAY": display, "ASCIICAM_CONFIG": os.devnull}
        terminals = [
            subprocess.Popen([*XTERM.split(), "-geometry", geometry, "-e", command], cwd=folder, env=environment)
            for geometry, command in windows
        ]
        time.sleep(SETTLING_SECONDS)
        screen = ImageGrab.grab(xdisplay=display)
        for terminal in terminals:
            terminal.terminate()
            terminal.wait()
    return screen.crop(screen.getbbox())


if __name__ == "__main__":
    main(sys.argv[1:])
