"""`--print`: one frame of each source, at the prompt or in a preview pane."""

import os
from argparse import Namespace
from contextlib import nullcontext
from dataclasses import replace
from typing import TYPE_CHECKING, BinaryIO

from asciicam.cli import tuning
from asciicam.options import DEFAULT_COLS
from asciicam.ui.terminal import environment
from asciicam.ui.terminal.query import asking
from asciicam.ui.terminal.reports import Report

if TYPE_CHECKING:
    from asciicam.render.renderer import Renderer


def at_prompt(args: Namespace, output: BinaryIO) -> int:
    """Returns the exit status."""
    screen = output.fileno()
    on_screen = environment.is_screen(screen)
    if on_screen and os.name == "nt":
        from asciicam.cli.windows import enable_escape_codes

        enable_escape_codes(screen)
    tuning.interrupt_on_signals()
    reports: list[Report] = []
    worth_asking = on_screen and (args.background == "auto" or not args.cell_aspect)
    with asking(screen, "-" in args.sources, reports.append) if worth_asking else nullcontext():
        # The terminal has time to answer while the libraries load.
        from asciicam.cli.modes.stdout import write_each

    return write_each(args, _renderer(args, screen, reports), output)


def _renderer(args: Namespace, screen: int, reports: list[Report]) -> "Renderer":
    from asciicam.cli.objects import make_renderer, piped_colour

    box = environment.print_box(screen)
    if box is None:
        return make_renderer(args, DEFAULT_COLS, piped_colour(args))
    cols, rows = box
    if len(args.sources) > 1:
        rows = max(1, rows - 1)  # for the name
    background = environment.background()
    aspect = None
    for report in reports:
        background = report.background or background
        aspect = report.cell_aspect or aspect
    scrolls = args.cols and not args.fill
    renderer = make_renderer(args, cols, environment.shown_colour(), background, None if scrolls else rows)
    aspect = args.cell_aspect or aspect or renderer.cell_aspect
    return replace(renderer, cols=min(renderer.cols, cols), cell_aspect=aspect)  # rows that wrap make no picture
