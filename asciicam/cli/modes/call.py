"""Running as a camera for calls, with no terminal."""

import math
import threading
from dataclasses import replace

from asciicam.cli import tuning
from asciicam.cli.build import make_renderer
from asciicam.cli.command import Command
from asciicam.cli.modes.playing import broadcasting, make_playlist
from asciicam.errors import report
from asciicam.options import MAX_COLS, MAX_ROWS
from asciicam.outputs.virtual_camera.virtual_camera import SHAPE
from asciicam.playback.player import Player
from asciicam.render.renderer import Renderer
from asciicam.threads import WAKE_SECONDS

CALL_COLS = 128  # cells of 10 x 20 pixels at 720p
SLIDE_SECONDS = 5  # for a still picture among other inputs


def run(command: Command, _: object) -> int:
    """Until the inputs end, or a signal comes."""
    rows = (command.cols or CALL_COLS) / SHAPE / (command.cell_aspect or Renderer.cell_aspect)
    renderer = make_renderer(command, CALL_COLS, "truecolor", rows=math.ceil(rows))
    playlist, options = make_playlist(command, renderer.cols, report, report)
    # The driver sets the pace.
    options = replace(options, muted=True, max_fps=None, slide_seconds=SLIDE_SECONDS if command.several else math.inf)
    woken = threading.Event()
    with (
        broadcasting(command, report) as broadcast,
        Player(playlist, renderer, report, options, broadcast.draw) as player,
    ):
        player.lookout.on_failure = player.fail
        player.area = MAX_COLS, MAX_ROWS
        player.sinks.append(lambda _: broadcast.flush())
        playlist.wait()
        tuning.before_drawing()
        player.start(woken.set)
        while not (player.over or player.idle or broadcast.failed):
            woken.wait(WAKE_SECONDS)
            woken.clear()
            player.update()
        broadcast.flush()
    return int(bool(playlist.failed or broadcast.failed))
