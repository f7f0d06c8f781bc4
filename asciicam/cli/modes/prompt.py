"""`--print`: one frame of each source, at the prompt or in a preview pane."""

import os
from contextlib import nullcontext
from dataclasses import replace
from typing import TYPE_CHECKING, BinaryIO

from asciicam.cli.command import Command
from asciicam.options import DEFAULT_COLS
from asciicam.sources.inputs import StandardInput
from asciicam.ui.terminal import environment
from asciicam.ui.terminal.query import asking
from asciicam.ui.terminal.reports import Report

if TYPE_CHECKING:
    from asciicam.render.renderer import Renderer


def run(command: Command, output: BinaryIO) -> int:
    screen = output.fileno()
    on_screen = environment.is_screen(screen)
    if on_screen and os.name == "nt":
        from asciicam.cli.windows import enable_escape_codes

        enable_escape_codes(screen)
    reports: list[Report] = []
    worth_asking = on_screen and (command.background == "auto" or not command.cell_aspect)
    piped_in = any(isinstance(input, StandardInput) for input in command.inputs)
    with asking(screen, piped_in, reports.append) if worth_asking else nullcontext():
        # The terminal has time to answer while the libraries load.
        from asciicam.cli.modes.stream import write_each

    return write_each(command, _renderer(command, reports), output)


def _renderer(command: Command, reports: list[Report]) -> "Renderer":
    from asciicam.cli.build import make_renderer, piped_colour

    if command.print_box is None:
        return make_renderer(command, DEFAULT_COLS, piped_colour(command))
    cols, rows = command.print_box
    if command.several:
        rows = max(1, rows - 1)  # for the name
    background = environment.background()
    aspect = None
    for report in reports:
        background = report.background or background
        aspect = report.cell_aspect or aspect
    scrolls = command.cols and not command.fill
    renderer = make_renderer(command, cols, environment.shown_colour(), background, None if scrolls else rows)
    aspect = command.cell_aspect or aspect or renderer.cell_aspect
    return replace(renderer, cols=min(renderer.cols, cols), cell_aspect=aspect)  # rows that wrap make no picture
