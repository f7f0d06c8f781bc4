"""From a command to the renderer, the sources and the player that carry it out."""

import math

from asciicam.cli import rules
from asciicam.cli.command import Command
from asciicam.errors import Notify
from asciicam.options import DEFAULT_COLS, PAINTING_STYLES, Background, Depth, StyleName
from asciicam.render.catalogue import natural_style
from asciicam.render.renderer import Renderer
from asciicam.sources.inputs import Input
from asciicam.sources.opening import open_source
from asciicam.sources.source import PIXELS_PER_COLUMN, Source
from asciicam.ui.terminal import environment

CROPPED_CAMERA_WIDTH = 640  # of the mode that fills DEFAULT_COLS
WIDE_COLS_PER_ROW = 32 / 9  # of a 16:9 picture, in cells twice as high as wide


def make_renderer(
    command: Command, cols: int, color: Depth, background: Background = "dark", rows: int | None = None
) -> Renderer:
    """The other parameters stand in for options that were not given. `--fill` needs `rows` or `--size`."""
    cols, rows = command.size or (command.cols or cols, rows)
    renderer = Renderer(
        cols=cols,
        style=_style(command),
        color=color if command.color == "auto" else command.color,
        background=background if command.background == "auto" else command.background,
        charset=command.charset,
        cell_aspect=command.cell_aspect or Renderer.cell_aspect,
        detail=command.detail,
        mirror=command.inputs[0].mirrored if command.mirror is None else command.mirror,
        spaced=command.spaced,
        model=command.model,
        device=command.device,
        max_rows=rows,
        fill=command.fill and rows is not None,
        crop=command.crop,
        zoom=command.zoom,
        trim=command.trim,
    )
    renderer.network  # noqa: B018 - a bad model is refused before anything starts
    return renderer


def piped_colour(command: Command) -> Depth:
    """For text that no terminal is known to show: none, unless the style is nothing without it."""
    return "truecolor" if _style(command) in PAINTING_STYLES and environment.wants_colour() else "none"


def open_input(command: Command, input: Input, cols: int, notify: Notify) -> Source:
    """`cols` is the width of the text, whatever the zoom."""
    if command.fill and command.size:
        cols = max(cols, math.ceil(command.size[1] * WIDE_COLS_PER_ROW))
    source = open_source(
        input,
        notify,
        # A crop counts in the pixels of a camera's first mode, so that one must not depend on other options.
        cols=DEFAULT_COLS if command.crop else cols,
        reconnect=command.mode in ("viewer", "call"),
        subs=command.subs or ("auto" if command.mode == "viewer" else "off"),
        audio=command.audio,
    )
    enlargement = command.zoom * (CROPPED_CAMERA_WIDTH / command.crop[0] if command.crop else 1)
    source.want_width(math.ceil(cols * PIXELS_PER_COLUMN * enlargement))
    if source.still and not command.several:
        rules.check_still(command, source.name)
    return source


def _style(command: Command) -> StyleName:
    return command.style or natural_style(command.model)
