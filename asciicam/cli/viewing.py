"""Running in the viewer."""

import os
from argparse import Namespace

from asciicam.cli import environment, tuning
from asciicam.cli.objects import make_renderer, make_video
from asciicam.errors import report


def view(args: Namespace, screen: int) -> int:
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
    renderer = make_renderer(args, FIT, depth if environment.wants_colour() else "none", environment.background())
    # A 4:3 camera is 8/3 as many cells wide as high.
    video = make_video(args, min(renderer.cols, cols, rows * 8 // 3), keep if args.source else say, reconnect=True)
    loop = args.loop or args.demo
    player = Player(video.source, renderer, say, keep, start=args.start, frames=args.frames, loop=loop, muted=args.mute)
    chosen = Answer(None if args.background == "auto" else args.background, args.cell_aspect)
    controls = Controls(player, depth if renderer.color == "none" else renderer.color, chosen, fitting=not args.cols)
    viewer = Viewer(controls, screen)
    tuning.before_drawing()
    try:
        viewer.run()
    finally:
        player.close()
        video.close()
        for message in kept:
            report(message)
    if viewer.failure:
        raise viewer.failure
    return viewer.return_code or 0
