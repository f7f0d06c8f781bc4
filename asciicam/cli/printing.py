"""`--print`: one frame of each source, at the prompt or in a preview pane."""

import os
from argparse import Namespace
from contextlib import nullcontext
from dataclasses import replace
from typing import TYPE_CHECKING, BinaryIO

from asciicam.cli import environment, tuning
from asciicam.cli.asking import asking
from asciicam.options import DEFAULT_COLS
from asciicam.ui.reports import Report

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
        from asciicam.cli.piping import write_each

    return write_each(args, _renderer(args, screen, reports), output)


def _renderer(args: Namespace, screen: int, reports: list[Report]) -> "Renderer":
    from asciicam.cli.objects import make_renderer, piped_colour

    box = environment.print_box(screen)
    cols, rows = box or (DEFAULT_COLS, None)
    if rows and len(args.sources) > 1:
        rows = max(1, rows - 1)  # for the name
    if args.cols and not args.fill:
        rows = None  # what is taller than the terminal can be scrolled back to
    background = environment.background()
    aspect = None
    for report in reports:
        background = report.background or background
        aspect = report.cell_aspect or aspect
    colour = environment.shown_colour() if box else piped_colour(args)
    renderer = make_renderer(args, cols, colour, background if box else "dark", rows)
    widest = cols if box else renderer.cols  # rows that wrap make no picture
    aspect = args.cell_aspect or aspect or renderer.cell_aspect
    return replace(renderer, cols=min(renderer.cols, widest), cell_aspect=aspect)
