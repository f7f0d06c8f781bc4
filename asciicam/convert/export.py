"""`asciicam.save`: a source, drawn into a file."""

import os
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from asciicam.convert.conversion import Conversion, JobProgress, check_not_read
from asciicam.convert.reader import Video, open_video
from asciicam.convert.timeline import Excerpt
from asciicam.errors import Notify, log_notice
from asciicam.options import StrPath
from asciicam.outputs.files import saving
from asciicam.outputs.formats import check_options, format_of
from asciicam.outputs.writer import FileOptions
from asciicam.render.renderer import Picture, Renderer
from asciicam.signals import SignalGuard
from asciicam.sources.inputs import PathOrUrl
from asciicam.sources.own import source_of


def save(
    source: PathOrUrl | Video | Picture | Iterable[Picture],
    output: StrPath,
    renderer: Renderer | None = None,
    *,
    start: float = 0,
    end: float | None = None,
    frames: int | None = None,
    loop: bool = False,
    fps: float | None = None,
    height: int | None = None,
    font: StrPath | None = None,
    transparent: bool | None = None,
    mute: bool = False,
    force: bool = False,
    progress: JobProgress = lambda _: None,
    notify: Notify = log_notice,
) -> None:
    """Draw `source` into `output`, in the format of its extension. A `Video` that is given stays open.

    Each of the caller's own pictures is one frame, and `fps` is their rate.
    If anything cuts it short, the frames so far are saved before the exception goes on, but replace no file.
    """
    path = Path(output)
    format = format_of(path)
    check_options(path.suffix, fps=fps, height=height, font=font, transparent=transparent)
    excerpt = Excerpt(start, end, frames if format.moving else 1, loop, fps)
    if transparent is None:
        transparent = bool(renderer and renderer.cutout) and "transparent" in format.options
    options = FileOptions.of(height, font, transparent)
    sound = format.sound and not mute
    # A copy, so that the file owes nothing to what the caller's renderer has seen.
    renderer = replace(renderer) if renderer else Renderer(color="none" if format.plain else "truecolor")

    with ExitStack() as stack:
        if isinstance(source, Video):
            video = source
        elif isinstance(source, str | os.PathLike):
            video = stack.enter_context(open_video(source, notify=notify))
        else:
            video = Video(source_of(source, fps))
            excerpt = replace(excerpt, fps=None)
        check_not_read(path, video.source, renderer, *filter(None, [options.font]))
        signals = stack.enter_context(SignalGuard())
        with saving(path, video.name, force, notify, options) as writer:
            try:
                Conversion(video.source, renderer, writer, excerpt, notify, progress, sound, signals.holding).run()
            finally:
                signals.hold()  # while the file is completed
