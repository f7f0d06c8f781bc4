"""Running without the viewer: into a pipe, or into a file."""

import os
import signal
from argparse import Namespace
from typing import BinaryIO, NoReturn

from asciicam.cli import environment, tuning, windows
from asciicam.cli.objects import make_renderer, make_video
from asciicam.cli.progress import progress_bar
from asciicam.convert.conversion import Conversion
from asciicam.convert.signals import STOP_SIGNALS
from asciicam.convert.timeline import Excerpt
from asciicam.errors import report
from asciicam.options import DEFAULT_COLS, MAX_COLS
from asciicam.outputs.pipe import Pipe
from asciicam.outputs.text import TextWriter


def to_pipe(args: Namespace, output: BinaryIO) -> None:
    dumb_terminal = environment.is_terminal(output.fileno())
    width = os.get_terminal_size(output.fileno()).columns if dumb_terminal else 0
    renderer = make_renderer(args, min(width, MAX_COLS) or DEFAULT_COLS, "none")
    excerpt = Excerpt(args.start, frames=args.frames, loop=args.loop)
    # A bar would get in the way of a pager, and only a slow network keeps anyone waiting for a frame.
    wants_bar = renderer.slow and not dumb_terminal
    with (
        make_video(args, renderer.cols, report) as video,
        TextWriter(Pipe(output)) as writer,
        progress_bar("Drawing", wants_bar) as progress,
    ):
        _prepare_process(args)
        conversion = Conversion(video.source, renderer, writer, excerpt, report, progress)
        if os.name == "nt":
            windows.run_interruptibly(conversion.run)
        else:
            conversion.run()


def to_file(args: Namespace) -> None:
    from asciicam.convert.saving import default_colour, save

    renderer = make_renderer(args, DEFAULT_COLS, default_colour(args.output))
    with make_video(args, renderer.cols, report) as video, progress_bar(f"Saving {args.output.name}") as progress:
        _prepare_process(args)
        save(
            video,
            args.output,
            renderer,
            start=args.start,
            frames=args.frames,
            loop=args.loop,
            mute=args.mute,
            force=args.force,
            progress=progress,
            notify=report,
        )


def _prepare_process(args: Namespace) -> None:
    tuning.before_drawing()
    if args.source:
        tuning.prefer_throughput()
    for number in STOP_SIGNALS:
        under_nohup = number.name == "SIGHUP" and signal.getsignal(number) is signal.SIG_IGN
        if not under_nohup:
            signal.signal(number, _interrupt)


def _interrupt(number: int, _: object) -> NoReturn:
    """Treat every such signal as Ctrl-C, so that a file is completed and a progress bar cleared away."""
    raise KeyboardInterrupt(number)
