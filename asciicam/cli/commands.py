"""The three ways to run: in the viewer, into a pipe, and into a file."""

import gc
import os
import sys
from argparse import Namespace
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from asciicam.cli import environment
from asciicam.cli.progress import progress_bar
from asciicam.errors import AsciicamError, report
from asciicam.options import DEFAULT_COLS, MAX_COLS, Background, Depth
from asciicam.playback.convert import Conversion
from asciicam.playback.signals import Interrupted, Interruptions
from asciicam.render.network import SHIPPED, open_model
from asciicam.render.renderer import Renderer
from asciicam.sources.base import Notify, Source


def run(args: Namespace, output: BinaryIO) -> int:
    """Returns the exit status. `output` is the real standard output."""
    if args.info:
        from asciicam.cli.info import describe

        output.write(describe(args.model, args.device, output.fileno()).encode(errors="replace"))
        output.flush()
    elif args.output:
        _save(args)
    elif environment.is_screen(output.fileno()):
        return _view(args, output.fileno())
    else:
        _pipe(args, output)
    return 0


def _view(args: Namespace, screen: int) -> int:
    from asciicam.playback.player import Player
    from asciicam.ui.app import Viewer
    from asciicam.ui.controls import FIT, Controls
    from asciicam.ui.terminal import Answer

    kept: dict[str, None] = {}

    def say(message: str) -> None:
        viewer.say(message)

    def keep(message: str) -> None:
        """Also repeated after the viewer has gone: the names of saved files, and damage."""
        kept[message] = None
        say(message)

    depth, (cols, rows) = environment.colour_depth(), os.get_terminal_size(screen)
    renderer = _renderer(args, FIT, depth if environment.wants_colour() else "none", environment.background())
    # A 4:3 camera is 8/3 as many cells wide as high.
    source = _source(args, min(renderer.cols, cols, rows * 8 // 3), keep if args.source else say, reconnect=True)
    loop = args.loop or args.demo
    player = Player(source, renderer, say, keep, start=args.start, frames=args.frames, loop=loop, muted=args.mute)
    chosen = Answer(None if args.background == "auto" else args.background, args.cell_aspect)
    controls = Controls(player, depth if renderer.color == "none" else renderer.color, chosen, fitting=not args.cols)
    viewer = Viewer(controls, screen)
    _start_collecting()
    try:
        viewer.run()
    finally:
        player.close()
        for message in kept:
            report(message)
    if viewer.failure:
        raise viewer.failure
    return viewer.return_code or 0


def _pipe(args: Namespace, output: BinaryIO) -> None:
    from asciicam.outputs.text import TextWriter

    terminal = output.isatty()
    cols = min(os.get_terminal_size(output.fileno()).columns, MAX_COLS) if terminal else 0
    conversion = _conversion(args, _renderer(args, cols or DEFAULT_COLS, "none"))
    Interruptions()  # so that a progress bar is cleared away
    # A bar would get in the way of a pager, and only a deep network keeps anyone waiting for a frame.
    with progress_bar("Drawing", conversion.renderer.network.deep and not terminal) as progress:
        try:
            conversion.run(TextWriter(output), progress)
        except BrokenPipeError:
            raise
        except OSError as error:
            raise AsciicamError(f"cannot write the frames: {error.strerror}; check where they go") from None


def _save(args: Namespace) -> None:
    from asciicam.outputs.files import saving

    path, kind = args.output, args.output.suffix.lower()
    if args.source:
        _refuse_to_replace_input(args.source, path)
    conversion = _conversion(args, _renderer(args, DEFAULT_COLS, "none" if kind == ".txt" else "truecolor"))
    conversion.sound = kind == ".mp4" and not args.mute
    conversion.frames = 1 if kind == ".png" else conversion.frames
    interruptions, cut_short = Interruptions(), None
    conversion.undisturbed = interruptions.postponed
    with saving(path, conversion.source.name, args.force) as writer:
        try:
            with progress_bar(f"Saving {path.name}") as progress:
                conversion.run(writer, progress)
        except (Interrupted, AsciicamError) as cause:
            if not conversion.written:
                raise
            cut_short = cause
        interruptions.ignore()
        writer.finish(conversion.end)
    if cut_short:
        report(f"saved the first {conversion.written} frames as {path}")
        raise cut_short


def _refuse_to_replace_input(source: str, output: Path) -> None:
    with suppress(OSError):  # one of them is no file
        if os.path.samestat(os.fstat(0) if source == "-" else Path(source).stat(), output.stat()):
            raise AsciicamError(f"{output} is the input, which is never replaced; choose another name")


def _conversion(args: Namespace, renderer: Renderer) -> Conversion:
    source = _source(args, renderer.cols, report, reconnect=False)
    _start_collecting()
    if args.source:
        _prefer_throughput()
    return Conversion(source, renderer, report, args.start, args.frames, args.loop)


def _prefer_throughput() -> None:
    """Keep the decoder's threads from interrupting the drawing, which then finds its caches cold."""
    if sys.platform == "linux" and os.sched_getscheduler(0) == os.SCHED_OTHER:
        with suppress(OSError):  # some sandboxes refuse
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


def _start_collecting() -> None:
    """But never what the imports made, which would stall a frame now and then."""
    gc.freeze()
    gc.enable()


def _renderer(args: Namespace, cols: int, color: Depth, background: Background = "dark") -> Renderer:
    """The other parameters stand in for options that were not given."""
    renderer = Renderer(
        cols=args.cols or cols,
        style=args.style or "lines",
        color=color if args.color == "auto" else args.color,
        background=background if args.background == "auto" else args.background,
        charset=args.charset,
        cell_aspect=args.cell_aspect or 2.0,
        detail=args.detail,
        mirror=args.webcam is not None if args.mirror is None else args.mirror,
        spaced=args.spaced,
        model=args.model,
        device=args.device,
    )
    own_model = None if args.model in SHIPPED else open_model(Path(args.model), args.device)
    if own_model and own_model.metadata.style != "lines" and not args.style:
        renderer = replace(renderer, style="shaded")
    renderer.network  # noqa: B018 - a bad model is refused before anything starts
    return renderer


def _source(args: Namespace, cols: int, notify: Notify, reconnect: bool) -> Source:
    if args.demo:
        from asciicam.sources.demo import Demo

        return Demo()
    if args.webcam is not None:
        from asciicam.sources.camera import Camera

        return Camera(args.webcam, cols, notify, reconnect)
    from asciicam.sources.opening import open_source

    return open_source(args.source, notify)
