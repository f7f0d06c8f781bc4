"""Writing the sources to standard output, one after another."""

import os
from functools import partial
from typing import BinaryIO

from asciicam.cli import tuning
from asciicam.cli.build import excerpt, make_renderer, open_input, piped_colour, styled
from asciicam.cli.command import Command
from asciicam.cli.progress import progress_bar
from asciicam.convert.conversion import Conversion, check_not_read
from asciicam.convert.poster import Poster
from asciicam.convert.timeline import Excerpt
from asciicam.errors import AsciicamError, naming, report, report_once, safe_to_show
from asciicam.options import DEFAULT_COLS, MAX_COLS
from asciicam.outputs.formats.text import BETWEEN_FRAMES, TextWriter
from asciicam.outputs.pipe import Pipe
from asciicam.render.renderer import Renderer
from asciicam.sources.source import Source
from asciicam.threads import awaited, in_background, off_main_thread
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


def run(command: Command, output: BinaryIO) -> int:
    if environment.is_terminal(output.fileno()):  # a dumb one
        width = min(os.get_terminal_size(output.fileno()).columns, MAX_COLS)
        return write_each(command, make_renderer(command, width or DEFAULT_COLS, "none"), output)
    return write_each(command, make_renderer(command, DEFAULT_COLS, piped_colour(command)), output)


def write_each(command: Command, renderer: Renderer, output: BinaryIO) -> int:
    """Every frame, or one under `--print`. Returns the exit status."""
    pipe = _Output(output)
    # A bar would get in the way of a pager, and only a slow network keeps anyone waiting for a frame.
    wants_bar = renderer.slow and not environment.is_terminal(output.fileno())
    status = 0
    for input in command.inputs:
        if command.several and command.mode == "prompt":
            pipe.heading = "\n" * pipe.begun + safe_to_show(input.name) + "\n"
        else:
            pipe.heading = BETWEEN_FRAMES * pipe.begun
        try:
            with open_input(command, input, renderer.cols, report) as source:
                check_not_read(output.fileno(), source, renderer, *command.files)
                _write(command, source, styled(command, renderer, source), pipe, wants_bar)
        except AsciicamError as error:
            if pipe.broken or not command.several:
                raise
            report(naming(input.name, str(error)))
            status = 1
    return status


def _write(command: Command, source: Source, renderer: Renderer, pipe: Pipe, wants_bar: bool) -> None:
    frames = 1 if command.mode == "prompt" else command.frames
    start, end = excerpt(command, source)
    if command.mode == "prompt" and "start" not in command.given and not source.still:
        source = poster = awaited(off_main_thread(partial(Poster, source), "poster"))
        start = poster.frame.time
    with TextWriter(pipe) as writer, progress_bar("Drawing", wants_bar) as progress:
        tuning.before_drawing()
        conversion = Conversion(
            source, renderer, writer, Excerpt(start, end, frames, command.loop, command.fps), report_once, progress
        )
        # Windows does not break off a write to a full pipe for Ctrl-C, so there the main thread must not be in one.
        awaited(in_background(conversion.run, "pipe", here=os.name != "nt"))
