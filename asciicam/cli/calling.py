"""Running as a camera for calls: beside the viewer, or with no terminal."""

import math
from argparse import Namespace
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import cycle, islice
from time import monotonic

from asciicam.cli import tuning
from asciicam.cli.objects import make_renderer, make_video
from asciicam.convert.notices import RendererNotices
from asciicam.errors import report
from asciicam.options import Depth
from asciicam.outputs import virtual_camera
from asciicam.outputs.virtual_camera import VirtualCamera
from asciicam.playback.broadcast import Broadcast
from asciicam.playback.newest import NewestFrame
from asciicam.render.renderer import Renderer
from asciicam.sources import cameras
from asciicam.sources.base import Frame, Notify, Source

DEFAULT_COLS = 128  # cells of 10 x 20 pixels at 720p
SLIDE_SECONDS = 5  # for a still picture among other sources
POLL_SECONDS = 0.1  # how soon an end is noticed, and on Windows a signal


@contextmanager
def broadcasting(args: Namespace, notify: Notify) -> Iterator[Broadcast]:
    """Enter it before the source is opened: it puts the camera to open in `args.webcam`.

    `notify` hears which camera to pick, and of a driver that fails.
    """
    named = None if args.any_webcam else args.webcam
    inputs = args.sources if named is None else [str(cameras.DEVICES / f"video{named}")]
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
    rows = (args.cols or DEFAULT_COLS) / virtual_camera.SHAPE / (args.cell_aspect or Renderer.cell_aspect)
    renderer = make_renderer(args, DEFAULT_COLS, "truecolor", rows=math.ceil(rows))
    notices = RendererNotices(report)
    tuning.interrupt_on_signals()
    with broadcasting(args, report) as broadcast, closing(_frames(args, renderer.cols, broadcast)) as frames:
        for frame, source, generation in islice(frames, args.frames):
            broadcast.draw(frame, renderer, renderer.cols, source.live, (source, generation))
            notices.check(renderer)
            broadcast.flush()
    return int(broadcast.failed)


def _frames(args: Namespace, cols: int, broadcast: Broadcast) -> Generator[tuple[Frame, Source, int], None, None]:
    """Of each source in turn, as their times come, with their generation. They end if the driver fails."""
    alone = len(args.sources) <= 1
    names = args.sources or [None]
    start = args.start
    for name in cycle(names) if args.loop and not alone else names:
        with (
            make_video(args, cols, report, reconnect=True, source=name) as video,
            NewestFrame(video.source, start, loop=alone and (args.loop or args.demo)) as newest,
        ):
            tuning.before_drawing()
            still_until = math.inf if alone else monotonic() + SLIDE_SECONDS
            while not newest.exhausted or (video.source.still and monotonic() < still_until):
                if broadcast.failed:
                    return
                if taken := newest.take(POLL_SECONDS):
                    frame, generation = taken
                    yield frame, video.source, generation
        start = 0
