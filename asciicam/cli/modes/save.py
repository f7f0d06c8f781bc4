"""`-o`: a source into a file, or each of several into its own."""

from argparse import Namespace
from functools import partial
from pathlib import Path

from asciicam.cli import tuning
from asciicam.cli.objects import make_renderer, make_video, piped_colour
from asciicam.cli.progress import progress_bar
from asciicam.convert.conversion import JobProgress
from asciicam.convert.export import default_colour, save
from asciicam.convert.reader import Video
from asciicam.errors import report, report_once
from asciicam.options import DEFAULT_COLS, NAME_FIELD
from asciicam.outputs.formats import format_of
from asciicam.outputs.writer import FileOptions
from asciicam.render.renderer import Renderer


def to_file(args: Namespace) -> int:
    """Returns the exit status."""
    colour = piped_colour(args) if format_of(args.output).plain else default_colour(args.output)
    renderer = make_renderer(args, DEFAULT_COLS, colour)
    if NAME_FIELD in str(args.output):
        return _save_each(args, renderer)
    with make_video(args, renderer.cols, report) as video, progress_bar(f"Saving {args.output.name}") as progress:
        tuning.before_converting()
        _save(args, renderer, video, args.output, progress)
    return 0


def _save_each(args: Namespace, renderer: Renderer) -> int:
    from asciicam.convert.batch import Batch
    from asciicam.convert.plan import plan

    FileOptions(font=args.font).checked()  # so that a bad font is reported once, and not for every input
    names = args.sources or ["demo" if args.demo else "webcam"]

    def open_input(name: str) -> Video:
        return make_video(args, renderer.cols, report, source=name if args.sources else None)

    with progress_bar(f"Saving {args.output}") as progress:
        tuning.before_converting()
        batch = Batch(open_input, partial(_save, args, renderer), report, progress)
        return 0 if batch.run(plan(names, args.output)) else 1


def _save(args: Namespace, renderer: Renderer, video: Video, output: Path, progress: JobProgress) -> None:
    save(
        video,
        output,
        renderer,
        start=args.start,
        end=args.end,
        frames=args.frames,
        fps=args.fps,
        loop=args.loop,
        height=args.height,
        font=args.font,
        transparent=args.transparent,
        mute=args.mute,
        force=args.force,
        progress=progress,
        notify=report_once,
    )
