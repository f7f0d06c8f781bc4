"""Running in the viewer."""

import signal
from contextlib import ExitStack
from typing import BinaryIO

from asciicam.cli import tuning
from asciicam.cli.build import make_renderer
from asciicam.cli.command import Command
from asciicam.cli.modes.playing import broadcasting, make_playlist
from asciicam.errors import report
from asciicam.options import clock_time
from asciicam.outputs.writer import FileOptions
from asciicam.playback.player import Player, Status
from asciicam.playback.sinks.capture import Capture
from asciicam.render.renderer import Renderer
from asciicam.signals import exit_status
from asciicam.ui.app import Viewer
from asciicam.ui.controls import FIT_COLS, FIT_ROWS, Controls
from asciicam.ui.messages import Messages
from asciicam.ui.terminal import descriptors, environment
from asciicam.ui.terminal.reports import Report

CAMERA_COLS_PER_ROW = 8 / 3  # of a 4:3 picture, in cells twice as high as wide
LEFT_BY_THE_USER = (0, exit_status(signal.SIGINT))
LONG_SECONDS = 180  # of a video that is worth resuming
EDGE_SECONDS = 5  # any nearer to its start or its end is not part-way


def run(command: Command, output: BinaryIO) -> int:
    messages = Messages()
    try:
        return _view(command, output.fileno(), messages)
    finally:
        for message in messages.kept:
            report(message)


def _view(command: Command, screen: int, messages: Messages) -> int:
    renderer = make_renderer(command, FIT_COLS, environment.shown_colour(), environment.background(), FIT_ROWS)
    file_options = FileOptions(command.height, command.font).checked()
    # A file's damage is worth repeating afterwards, and that a camera was unplugged for a while is not.
    notify = messages.keep if command.plays_media else messages.say
    playlist, options = make_playlist(command, _camera_cols(renderer, screen), notify, messages.keep)
    player = Player(playlist, renderer, messages.say, options)
    fetch_failures: list[Exception] = []

    def on_no_networks(error: Exception) -> None:
        fetch_failures.append(error)
        messages.keep(str(error))

    player.lookout.on_failure = on_no_networks
    with ExitStack() as held:
        capture = held.enter_context(Capture(player, messages.keep, file_options, silent=command.mute))
        broadcast = held.enter_context(broadcasting(command, messages.keep)) if command.virtual_camera else None
        if broadcast:
            player.sinks.append(broadcast.draw)
        held.enter_context(player)
        playlist.wait()  # so that a bad file is refused before the screen is touched
        if player.over:
            return 1
        viewer = Viewer(screen, player, _controls(command, player, messages), capture, messages)
        viewer.on_air = lambda: broadcast is not None and not broadcast.failed
        tuning.before_drawing()
        viewer.run()
        if advice := _how_to_resume(player.status):
            messages.kept.append(advice)
    if viewer.failure:
        raise viewer.failure
    status = viewer.return_code or 0
    if player.status.still and player.latest and status in LEFT_BY_THE_USER:
        viewer.output.write(player.latest.text.ansi())
    return status or int(bool(playlist.failed or fetch_failures or (broadcast and broadcast.failed)))


def _how_to_resume(status: Status) -> str | None:
    duration = status.duration or 0
    if status.ended or duration < LONG_SECONDS or not EDGE_SECONDS <= status.time < duration - EDGE_SECONDS:
        return None
    return f"to resume {status.name}, use --start {clock_time(status.time)}"


def _camera_cols(renderer: Renderer, screen: int) -> int:
    """A guess, before the picture's shape is known."""
    cols, rows = descriptors.size(screen)
    cols = min(renderer.cols, cols)
    if not renderer.fill:
        cols = min(cols, int(min(rows, renderer.max_rows or rows) * CAMERA_COLS_PER_ROW))
    return cols


def _controls(command: Command, player: Player, messages: Messages) -> Controls:
    renderer = player.renderer
    depth = environment.colour_depth() if renderer.color == "none" else renderer.color
    overrides = Report(None if command.background == "auto" else command.background, command.cell_aspect)
    touring = "demo" in command.given and command.style == "auto" and renderer.model == Renderer.model
    return Controls(player, messages.say, depth, overrides, fitting=not command.cols, touring=touring)
