"""Running in the viewer."""

import signal
from argparse import Namespace
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING

from asciicam.cli import tuning
from asciicam.cli.objects import make_playlist, make_renderer
from asciicam.errors import report
from asciicam.outputs.writer import FileOptions
from asciicam.playback.oldsinks import FrameLimit
from asciicam.playback.player import Player
from asciicam.playback.playlist import Playlist
from asciicam.playback.session import Session
from asciicam.playback.sinks.capture import Capture
from asciicam.playback.track_choices import TrackChoices
from asciicam.render.renderer import Renderer
from asciicam.signals import exit_status
from asciicam.sources.source import Source
from asciicam.ui.app import Viewer
from asciicam.ui.controls import FIT_COLS, FIT_ROWS, Controls
from asciicam.ui.messages import Messages
from asciicam.ui.terminal import descriptors, environment
from asciicam.ui.terminal.reports import Report

if TYPE_CHECKING:
    from asciicam.playback.sinks.broadcast import Broadcast

CAMERA_COLS_PER_ROW = 8 / 3  # of a 4:3 picture, in cells twice as high as wide
LEFT_BY_THE_USER = (0, exit_status(signal.SIGINT))


def view(args: Namespace, screen: int) -> int:
    """Returns the exit status."""
    renderer = make_renderer(args, FIT_COLS, environment.shown_colour(), environment.background(), FIT_ROWS)
    messages = Messages()
    # A file's damage is worth repeating afterwards, and that a camera was unplugged for a while is not.
    notify = messages.keep if args.sources else messages.say
    args, tracks = _track_choices(args, messages)
    try:
        with _broadcasting(args, messages) as broadcast:
            playlist = make_playlist(args, _camera_cols(renderer, screen), notify, messages.keep)
            status = _play(args, screen, playlist, tracks, renderer, messages, broadcast)
    finally:
        for message in messages.kept:
            report(message)
    return status or int(bool(playlist.failed or (broadcast and broadcast.failed)))


def _play(
    args: Namespace,
    screen: int,
    playlist: Playlist,
    tracks: TrackChoices,
    renderer: Renderer,
    messages: Messages,
    broadcast: "Broadcast | None",
) -> int:
    look = FileOptions(args.height, args.font).checked()
    first = playlist.open_from(0, 1)
    if first is None:
        return 1
    limit = FrameLimit(args.frames, lambda: viewer.call_soon(viewer.leave)) if args.frames else None

    def make_player(source: Source, renderer: Renderer) -> Player:
        loop = args.demo or (args.loop and not playlist.loop)
        timing = {"start": args.start, "end": args.end, "max_fps": args.fps}
        player = Player(source, renderer, messages.say_once, loop=loop, muted=args.mute, **timing)
        player.speaker.volume = args.volume
        capture.attach(player)
        if broadcast:
            broadcast.attach(player)
        if limit:
            player.sinks.append(limit)
        return player

    with (
        Capture(messages.keep, look, silent=args.mute) as capture,
        Session(playlist, first, renderer, make_player, tracks) as session,
    ):
        viewer = Viewer(screen, session, _controls(args, session), capture, messages)
        viewer.on_air = lambda: broadcast is not None and not broadcast.failed
        tuning.before_drawing()
        viewer.run()
    if viewer.failure:
        raise viewer.failure
    status = viewer.return_code or 0
    player = session.player
    if player.source.still and player.latest and status in LEFT_BY_THE_USER:
        viewer.output.write(player.latest.text.ansi())
    return status


def _track_choices(args: Namespace, messages: Messages) -> tuple[Namespace, TrackChoices]:
    """Of several inputs, one that lacks a numbered track still plays, so they are opened without the numbers."""
    if len(args.sources) < 2:
        return args, TrackChoices(messages.say)
    number = args.subs if isinstance(args.subs, int) else None
    unnumbered = {"audio": None, "subs": "auto" if number else args.subs}
    return Namespace(**vars(args) | unnumbered), TrackChoices(messages.say, args.audio, number)


def _broadcasting(args: Namespace, messages: Messages) -> AbstractContextManager["Broadcast | None"]:
    if not args.virtual_camera:
        return nullcontext()
    from asciicam.cli.modes.call import broadcasting

    return broadcasting(args, messages.keep)


def _camera_cols(renderer: Renderer, screen: int) -> int:
    """A guess, before the picture's shape is known."""
    cols, rows = descriptors.size(screen)
    cols = min(renderer.cols, cols)
    if not renderer.fill:
        cols = min(cols, int(min(rows, renderer.max_rows or rows) * CAMERA_COLS_PER_ROW))
    return cols


def _controls(args: Namespace, session: Session) -> Controls:
    renderer = session.player.worker.renderer
    depth = environment.colour_depth() if renderer.color == "none" else renderer.color
    overrides = Report(None if args.background == "auto" else args.background, args.cell_aspect)
    touring = args.demo and not args.style and renderer.model == Renderer.model
    return Controls(session, depth, overrides, fitting=not args.cols, touring=touring)
