"""`-o`: an input into a file, or each of several into its own."""

from functools import partial
from pathlib import Path

from asciicam.cli import tuning
from asciicam.cli.build import excerpt, make_renderer, open_input, piped_colour, styled
from asciicam.cli.command import Command
from asciicam.cli.progress import progress_bar
from asciicam.convert.conversion import JobProgress, check_not_read
from asciicam.convert.export import save
from asciicam.convert.reader import Video
from asciicam.errors import report, report_once
from asciicam.options import DEFAULT_COLS, NAME_FIELD
from asciicam.outputs.formats import format_of
from asciicam.outputs.writer import FileOptions
from asciicam.render.renderer import Renderer
from asciicam.sources.source import Source


def run(command: Command, _: object) -> int:
    output = command.output
    assert output
    renderer = make_renderer(command, DEFAULT_COLS, piped_colour(command) if format_of(output).plain else "truecolor")
    open_one = partial(open_input, command, cols=renderer.cols, notify=report)
    if NAME_FIELD not in str(output):
        with open_one(command.inputs[0]) as source, progress_bar(f"Saving {output.name}") as progress:
            _save(command, renderer, source, output, progress)
        return 0

    from asciicam.convert.batch import Batch
    from asciicam.convert.plan import plan

    FileOptions(font=command.font).checked()  # so that a bad font is reported once, and not for every input
    with progress_bar(f"Saving {output}") as progress:
        batch = Batch(open_one, partial(_save, command, renderer), report, progress)
        return 0 if batch.run(plan(command.inputs, output)) else 1


def _save(command: Command, renderer: Renderer, source: Source, output: Path, progress: JobProgress) -> None:
    tuning.before_drawing()
    check_not_read(output, source, renderer, *command.files)
    start, end = excerpt(command, source)
    save(
        Video(source),
        output,
        styled(command, renderer, source),
        start=start,
        end=end,
        frames=command.frames,
        fps=command.fps,
        loop=command.loop,
        height=command.height,
        font=command.font,
        transparent=command.transparent,
        mute=command.mute,
        force=command.force,
        progress=progress,
        notify=report_once,
    )
