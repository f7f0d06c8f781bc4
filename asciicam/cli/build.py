"""From a command to the renderer and the sources that carry it out."""

import math
from contextlib import ExitStack
from dataclasses import replace
from functools import partial

from asciicam.cli import rules
from asciicam.cli.command import Command
from asciicam.cli.progress import progress_bar
from asciicam.errors import AsciicamError, Notify, report
from asciicam.options import DEFAULT_COLS, DEFAULT_STYLE, PAINTING_STYLES, Background, Depth, StyleName
from asciicam.outputs.formats import format_of
from asciicam.render import styles
from asciicam.render.catalogue import natural_style
from asciicam.render.renderer import Renderer
from asciicam.sources.inputs import Input
from asciicam.sources.opening import open_source
from asciicam.sources.source import PIXELS_PER_COLUMN, Source
from asciicam.threads import awaited, off_main_thread
from asciicam.ui.terminal import environment

CROPPED_CAMERA_WIDTH = 640  # of the mode that fills DEFAULT_COLS
FOLLOWING_ZOOM = 2  # about what a face at a desk gets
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
        edges=command.edges,
        model=command.first_model,
        device=command.device,
        max_rows=rows,
        fill=command.fill and rows is not None,
        crop=command.crop,
        zoom=command.zoom,
        trim=command.trim,
        unicode=command.unicode,
        tint=None if command.tint == "off" else command.tint,
        without=command.without,
        follow=command.follow,
        cutout=command.cutout,
    )
    renderer.loaded_style  # noqa: B018 - a bad model is refused before anything starts
    if renderer.watches_people and command.mode != "viewer":  # the viewer plays on meanwhile
        from asciicam.people import download

        with progress_bar("Fetching") as progress:
            download.ensure(report, progress)
    return renderer


def piped_colour(command: Command) -> Depth:
    """For text that no terminal is known to show: none, unless the look is nothing without it."""
    needs_colour = _style(command) in PAINTING_STYLES or command.tint != "off"
    return "truecolor" if needs_colour and environment.wants_colour() else "none"


def open_input(command: Command, input: Input, cols: int, notify: Notify) -> Source:
    """`cols` is the width of the text, whatever the zoom."""
    if command.fill and command.size:
        cols = max(cols, math.ceil(command.size[1] * WIDE_COLS_PER_ROW))
    language = _preferred_language(command)
    required_subs = None if language else command.subs
    source = open_source(
        input,
        notify,
        # A crop counts in the pixels of a camera's first mode, so that one must not depend on other options.
        cols=DEFAULT_COLS if command.crop else cols,
        reconnect=command.mode in ("viewer", "call"),
        subs=required_subs or ("auto" if command.mode == "viewer" else "off"),
        subs_delay=command.subs_delay,
        audio=command.audio,
    )
    source.want_width(math.ceil(cols * PIXELS_PER_COLUMN * _enlargement(command)))
    with ExitStack() as held:
        held.enter_context(source)
        if source.still and not command.several:
            rules.check_still(command, source.name)
        if language:
            try:
                awaited(off_main_thread(partial(source.subtitles.choose_language, language), "subtitles"))
            except AsciicamError as error:
                if "subs" in command.given:
                    notify(str(error))
        # The source remembers what these two find, so the viewer's own thread never waits for it.
        if wants_auto_style(command):
            source.is_artwork(cols)
        awaited(off_main_thread(partial(excerpt, command, source), "measuring"))
        held.pop_all()
    return source


def excerpt(command: Command, source: Source) -> tuple[float, float | None]:
    """The start and the end, in seconds."""
    start = source.time_at(command.start)
    end = None if command.end is None or source.still else source.time_at(command.end)
    if end is not None and end <= start:
        raise AsciicamError(f"--end must be later than --start, and in {source.name} it is not")
    return start, end


def wants_auto_style(command: Command) -> bool:
    """Plain text stays in lines, and a model file draws what it was made for."""
    if command.mode == "prompt":
        plain = command.print_box is None
    else:
        plain = command.mode == "stream" or bool(command.output and format_of(command.output).plain)
    return command.style == "auto" and not (plain or command.transparent) and _style(command) == DEFAULT_STYLE


def styled(command: Command, renderer: Renderer, source: Source) -> Renderer:
    """A renderer of its own for that source."""
    if not wants_auto_style(command):
        return replace(renderer)
    return replace(renderer, style=styles.automatic(renderer, source.is_artwork(renderer.cols)))


def _enlargement(command: Command) -> float:
    """How many times wider a camera's whole picture is than the part of it that is drawn."""
    if command.crop:
        return command.zoom * (CROPPED_CAMERA_WIDTH / command.crop[0])
    return max(command.zoom, FOLLOWING_ZOOM) if command.follow else command.zoom


def _preferred_language(command: Command) -> str | None:
    """That of `--subs`, where an input that lacks it still plays: as a default, and in the viewer's list."""
    optional = "subs" not in command.given or (command.several and command.mode == "viewer")
    return command.subs if optional and isinstance(command.subs, str) and command.subs != "off" else None


def _style(command: Command) -> StyleName:
    return natural_style(command.first_model) if command.style == "auto" else command.style
