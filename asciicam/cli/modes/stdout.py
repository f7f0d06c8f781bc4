"""Writing the sources to standard output, one after another."""

import os
from argparse import Namespace
from dataclasses import replace
from typing import BinaryIO

from asciicam.cli import tuning
from asciicam.cli.objects import make_renderer, make_video, piped_colour
from asciicam.cli.progress import progress_bar
from asciicam.convert.conversion import Conversion
from asciicam.convert.timeline import Excerpt
from asciicam.errors import AsciicamError, naming, report, report_once, safe_to_show
from asciicam.options import DEFAULT_COLS, MAX_COLS
from asciicam.outputs.formats.text import BETWEEN_FRAMES, TextWriter
from asciicam.outputs.pipe import Pipe
from asciicam.render.renderer import Renderer
from asciicam.ui.terminal import environment


class _Output(Pipe):
    """It holds a heading back until there is a frame to go under it, so a bad file leaves no trace."""

    heading = ""
    begun = False
    broken = False

    def append(self, data: bytes, ending: bytes = b"", opening: bytes = b"") -> None:
        try:
            super().append(self.heading.encode() + data)
        except AsciicamError:
            self.broken = True
            raise
        self.heading = ""
        self.begun = True


def to_pipe(args: Namespace, output: BinaryIO) -> int:
    """Returns the exit status."""
    if environment.is_terminal(output.fileno()):  # a dumb one
        width = min(os.get_terminal_size(output.fileno()).columns, MAX_COLS)
        return write_each(args, make_renderer(args, width or DEFAULT_COLS, "none"), output)
    return write_each(args, make_renderer(args, DEFAULT_COLS, piped_colour(args)), output)


def write_each(args: Namespace, renderer: Renderer, output: BinaryIO) -> int:
    """Every frame, or one under `--print`. Returns the exit status."""
    pipe = _Output(output)
    # A bar would get in the way of a pager, and only a slow network keeps anyone waiting for a frame.
    wants_bar = renderer.slow and not environment.is_terminal(output.fileno())
    if len(args.sources) <= 1:
        _write(args, None, renderer, pipe, wants_bar)
        return 0
    status = 0
    for name in args.sources:
        if args.print:
            pipe.heading = "\n" * pipe.begun + safe_to_show(name) + "\n"
        else:
            pipe.heading = BETWEEN_FRAMES * pipe.begun
        try:
            _write(args, name, replace(renderer), pipe, wants_bar)
        except AsciicamError as error:
            if pipe.broken:
                raise
            report(naming(name, str(error)))
            status = 1
    return status


def _write(args: Namespace, name: str | None, renderer: Renderer, pipe: Pipe, wants_bar: bool) -> None:
    excerpt = Excerpt(args.start, args.end, 1 if args.print else args.frames, args.loop, args.fps)
    with (
        make_video(args, renderer.cols, report, source=name) as video,
        TextWriter(pipe) as writer,
        progress_bar("Drawing", wants_bar) as progress,
    ):
        tuning.before_converting()
        conversion = Conversion(video.source, renderer, writer, excerpt, report_once, progress)
        if os.name == "nt":
            from asciicam.cli.windows import run_interruptibly

            run_interruptibly(conversion.run)
        else:
            conversion.run()
