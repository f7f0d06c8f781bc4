"""Running in the viewer."""

import os
from argparse import Namespace

from asciicam.cli import environment, tuning
from asciicam.cli.objects import make_renderer, make_video
from asciicam.errors import report
from asciicam.playback.player import Player
from asciicam.playback.recorder import Recorder
from asciicam.playback.sinks import FrameLimit
from asciicam.playback.snapshots import Snapshots
from asciicam.render.renderer import Renderer
from asciicam.sources.base import Source
from asciicam.ui.app import Viewer
from asciicam.ui.controls import FIT, Controls
from asciicam.ui.messages import Messages
from asciicam.ui.reports import Report

CAMERA_COLS_PER_ROW = 8 / 3  # of a 4:3 picture, in cells twice as high as wide


def view(args: Namespace, screen: int) -> int:
    """Returns the exit status."""
    colour = environment.colour_depth() if environment.wants_colour() else "none"
    renderer = make_renderer(args, FIT, colour, environment.background())
    cols, rows = os.get_terminal_size(screen)
    camera_cols = min(renderer.cols, cols, int(rows * CAMERA_COLS_PER_ROW))
    messages = Messages()
    # A file's damage is worth repeating afterwards, and that a camera was unplugged for a while is not.
    notify = messages.keep if args.source else messages.say
    try:
        with make_video(args, camera_cols, notify, reconnect=True) as video:
            return _run_viewer(args, screen, video.source, renderer, messages)
    finally:
        for message in messages.kept:
            report(message)


def _run_viewer(args: Namespace, screen: int, source: Source, renderer: Renderer, messages: Messages) -> int:
    loop = args.loop or args.demo
    with (
        # A recording is silent under --mute, unless the sound has been turned on since.
        Recorder(source, messages.keep, lambda: not (args.mute and player.speaker.muted)) as recorder,
        Snapshots(source.name, messages.keep) as snapshots,
        Player(source, renderer, messages.say, start=args.start, loop=loop, muted=args.mute) as player,
    ):
        viewer = Viewer(screen, player, _controls(args, player), recorder, snapshots, messages)
        player.sinks.append(recorder.add_frame)
        player.sound_sinks.append(recorder.add_sound)
        if args.frames:
            player.sinks.append(FrameLimit(args.frames, lambda: viewer.call_soon(viewer.leave)))
        tuning.before_drawing()
        viewer.run()
    if viewer.failure:
        raise viewer.failure
    return viewer.return_code or 0


def _controls(args: Namespace, player: Player) -> Controls:
    colour = player.worker.renderer.color
    depth = environment.colour_depth() if colour == "none" else colour
    overrides = Report(None if args.background == "auto" else args.background, args.cell_aspect)
    return Controls(player.worker, depth, overrides, fitting=not args.cols)
