"""`asciicam.save`: a source, drawn into a file."""

import os
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from asciicam.convert.conversion import Conversion, Progress
from asciicam.convert.signals import SignalGuard
from asciicam.convert.timeline import Excerpt
from asciicam.convert.video import PathOrUrl, Video, log_notice, open_video
from asciicam.errors import AsciicamError, redact
from asciicam.options import Depth
from asciicam.outputs.files import WRITERS, saving
from asciicam.render.renderer import Renderer
from asciicam.sources.base import Notify

WITH_SOUND = {".mp4"}
ONE_FRAME = {".png"}
PLAIN_BY_DEFAULT = {".txt"}


def save(
    source: PathOrUrl | Video,
    output: str | os.PathLike[str],
    renderer: Renderer | None = None,
    *,
    start: float = 0,
    end: float | None = None,
    frames: int | None = None,
    loop: bool = False,
    mute: bool = False,
    force: bool = False,
    progress: Progress = lambda _: None,
    notify: Notify = log_notice,
) -> None:
    """Draw `source` into `output`, in the format of its extension. A `Video` that is given stays open.

    If anything cuts it short, the frames so far are saved before the exception goes on, but replace no file.
    """
    path = Path(output)
    extension = path.suffix.lower()
    if extension not in WRITERS:
        raise ValueError(redact(f"{path} must end in one of {' '.join(WRITERS)}"))
    excerpt = Excerpt(start, end, 1 if extension in ONE_FRAME else frames, loop)
    sound = extension in WITH_SOUND and not mute
    # A copy, so that the file owes nothing to what the caller's renderer has seen.
    renderer = replace(renderer) if renderer else Renderer(color=default_colour(path))

    with ExitStack() as stack:
        video = source
        if not isinstance(video, Video):
            video = stack.enter_context(open_video(video, notify=notify))
        if video.is_read_from(path):
            raise AsciicamError(f"{path} is the input, which is never replaced; choose another name")
        signals = stack.enter_context(SignalGuard())
        with saving(path, video.name, force, notify) as writer:
            try:
                Conversion(video.source, renderer, writer, excerpt, notify, progress, sound, signals.holding).run()
            finally:
                signals.hold()  # while the file is completed


def default_colour(output: Path) -> Depth:
    return "none" if output.suffix.lower() in PLAIN_BY_DEFAULT else "truecolor"
