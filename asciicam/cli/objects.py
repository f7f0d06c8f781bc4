"""The renderer, the video and the playlist that the command line asks for."""

import math
from argparse import Namespace
from functools import partial

from asciicam.cli import rules
from asciicam.convert.reader import Video, open_video
from asciicam.errors import AsciicamError, naming
from asciicam.options import DEFAULT_COLS, PAINTING_STYLES, Background, Depth, StyleName
from asciicam.playback.playlist import Playlist
from asciicam.render.catalogue import natural_style
from asciicam.render.renderer import Renderer
from asciicam.sources.source import PIXELS_PER_COLUMN, Notify, Source
from asciicam.ui.terminal import environment

CROPPED_CAMERA_WIDTH = 640  # of the mode that fills DEFAULT_COLS
WIDE_COLS_PER_ROW = 32 / 9  # of a 16:9 picture, in cells twice as high as wide


def make_renderer(
    args: Namespace, cols: int, color: Depth, background: Background = "dark", rows: int | None = None
) -> Renderer:
    """The other parameters stand in for options that were not given. `--fill` needs `rows` or `--size`."""
    cols, rows = args.size or (args.cols or cols, rows)
    renderer = Renderer(
        cols=cols,
        style=_style(args),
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


def piped_colour(args: Namespace) -> Depth:
    """For text that no terminal is known to show: none, unless the style is nothing without it."""
    return "truecolor" if _style(args) in PAINTING_STYLES and environment.wants_colour() else "none"


def make_video(args: Namespace, cols: int, notify: Notify, reconnect: bool = False, source: str | None = None) -> Video:
    """Opens one source: by default the first. `cols` is the width of the text, whatever the zoom."""
    if args.demo:
        from asciicam.sources.demo import Demo

        return Video(Demo())
    if args.webcam is not None:
        return _open_camera(args, cols, notify, reconnect)
    subs = args.subs or ("auto" if args.mode == "viewer" else "off")
    name = args.sources[0] if source is None else source
    video = open_video(name, cols=cols, notify=notify, subs=subs, audio=args.audio)
    if video.source.still and len(args.sources) == 1:
        rules.check_still(args, video.name)
    return video


def make_playlist(args: Namespace, cols: int, notify: Notify, on_failure: Notify) -> Playlist:
    """Of all the sources, or of the camera or the demo alone. `on_failure` hears why one of them does not play."""
    several = len(args.sources) > 1

    def open_source(name: str | None) -> Source:
        try:
            return make_video(args, cols, notify, reconnect=True, source=name).source
        except AsciicamError as error:
            if name and several:
                raise AsciicamError(naming(name, str(error))) from None
            raise

    openers = [partial(open_source, name) for name in args.sources or [None]]
    return Playlist(openers, on_failure, loop=args.loop and several)


def _open_camera(args: Namespace, cols: int, notify: Notify, reconnect: bool) -> Video:
    """In a mode large enough for the part that shows."""
    if args.fill and args.size:
        cols = max(cols, math.ceil(args.size[1] * WIDE_COLS_PER_ROW))
    # A crop counts in the pixels of the first mode, so that one must not depend on other options.
    video = open_video(camera=args.webcam, cols=DEFAULT_COLS if args.crop else cols, reconnect=reconnect, notify=notify)
    enlargement = args.zoom * (CROPPED_CAMERA_WIDTH / args.crop[0] if args.crop else 1)
    video.source.want_width(math.ceil(cols * PIXELS_PER_COLUMN * enlargement))
    return video


def _style(args: Namespace) -> StyleName:
    return args.style or natural_style(args.model)
