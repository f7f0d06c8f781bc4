"""The renderer and the video that the command line asks for."""

from argparse import Namespace

from asciicam.convert.video import Video, open_video
from asciicam.options import Background, Depth
from asciicam.render.models import natural_style
from asciicam.render.renderer import Renderer
from asciicam.sources.base import Notify


def make_renderer(
    args: Namespace, cols: int, color: Depth, background: Background = "dark", rows: int | None = None
) -> Renderer:
    """The other parameters stand in for options that were not given. `--fill` needs `rows` or `--size`."""
    cols, rows = args.size or (args.cols or cols, rows)
    renderer = Renderer(
        cols=cols,
        style=args.style or natural_style(args.model),
        color=color if args.color == "auto" else args.color,
        background=background if args.background == "auto" else args.background,
        charset=args.charset,
        cell_aspect=args.cell_aspect or Renderer.cell_aspect,
        detail=args.detail,
        mirror=args.webcam is not None if args.mirror is None else args.mirror,
        spaced=args.spaced,
        model=args.model,
        device=args.device,
        max_rows=rows,
        fill=args.fill and rows is not None,
        crop=args.crop,
        zoom=args.zoom,
        trim=args.trim,
    )
    renderer.network  # noqa: B018 - a bad model is refused before anything starts
    return renderer


def make_video(args: Namespace, cols: int, notify: Notify, reconnect: bool = False, source: str | None = None) -> Video:
    """Opens one source: by default the first."""
    if args.demo:
        from asciicam.sources.demo import Demo

        return Video(Demo())
    source = source or next(iter(args.sources), None)
    return open_video(source, camera=args.webcam, cols=cols, reconnect=reconnect, notify=notify)
