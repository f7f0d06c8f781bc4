"""Running as a camera for calls: beside the viewer, or with no terminal."""

import math
from argparse import Namespace
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import islice
from time import monotonic
from typing import TypeAlias

from asciicam.cli import tuning
from asciicam.cli.objects import make_playlist, make_renderer
from asciicam.convert.notices import RendererNotices
from asciicam.errors import AsciicamError, report
from asciicam.options import Depth
from asciicam.outputs.virtual_camera import virtual_camera
from asciicam.outputs.virtual_camera.virtual_camera import VirtualCamera
from asciicam.playback.newest import NewestFrame
from asciicam.playback.playlist import Playlist
from asciicam.playback.sinks.broadcast import Broadcast
from asciicam.render.renderer import Renderer
from asciicam.sources.camera import discovery
from asciicam.sources.source import Frame, Notify, Source

CALL_COLS = 128  # cells of 10 x 20 pixels at 720p
SLIDE_SECONDS = 5  # for a still picture among other sources
POLL_SECONDS = 0.1  # how soon an end is noticed, and on Windows a signal

Frames: TypeAlias = Generator[tuple[Source, Frame, int], None, None]  # each with its generation


@contextmanager
def broadcasting(args: Namespace, notify: Notify) -> Iterator[Broadcast]:
    """Enter it before the source is opened: it puts the camera to open in `args.webcam`.

    `notify` hears which camera to pick, and of a driver that fails.
    """
    named = None if args.any_webcam else args.webcam
    inputs = args.sources if named is None else [str(discovery.DEVICES / f"video{named}")]
    size = virtual_camera.frame_size(args.height or virtual_camera.DEFAULT_HEIGHT)
    with ExitStack() as held:
        camera = VirtualCamera(size, args.fps or virtual_camera.DEFAULT_RATE, args.font, inputs)
        held.enter_context(closing(camera))
        if args.webcam is not None:
            args.webcam = virtual_camera.choose_input(named)
        held.pop_all()
    depth: Depth = "truecolor" if args.color in ("auto", "none") else args.color  # whatever the terminal has
    with Broadcast(camera, depth, notify) as broadcast:
        notify(f"in your call, pick the camera {camera.name}")
        yield broadcast


def call(args: Namespace) -> int:
    """With no terminal: until the sources end, or a signal comes. Returns the exit status."""
    rows = (args.cols or CALL_COLS) / virtual_camera.SHAPE / (args.cell_aspect or Renderer.cell_aspect)
    renderer = make_renderer(args, CALL_COLS, "truecolor", rows=math.ceil(rows))
    notices = RendererNotices(report)
    tuning.interrupt_on_signals()
    playlist = make_playlist(args, renderer.cols, report, report)
    with broadcasting(args, report) as broadcast, closing(_in_turn(args, playlist, broadcast)) as frames:
        for source, frame, generation in islice(frames, args.frames):
            broadcast.draw(source, frame, generation, renderer, renderer.cols)
            notices.check(renderer)
            broadcast.flush()
    return int(bool(playlist.failed or broadcast.failed))


def _in_turn(args: Namespace, playlist: Playlist, broadcast: Broadcast) -> Frames:
    position: int | None = 0
    while not broadcast.failed and (opened := playlist.open_from(position, 1)):
        try:
            with opened.source as source:
                tuning.before_drawing()
                yield from _in_time(args, source, broadcast, alone=len(playlist) == 1)
        except AsciicamError as error:
            playlist.fail(opened.position, str(error))
        position = playlist.following(opened.position, 1)


def _in_time(args: Namespace, source: Source, broadcast: Broadcast, alone: bool) -> Frames:
    """Until the source ends or the driver fails."""
    still_until = math.inf if alone else monotonic() + SLIDE_SECONDS
    with NewestFrame(source, args.start, loop=alone and (args.loop or args.demo)) as newest:
        while not broadcast.failed:
            if newest.exhausted and not (source.still and monotonic() < still_until):
                return
            if taken := newest.take(POLL_SECONDS):
                yield source, *taken
