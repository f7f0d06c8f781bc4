"""What the viewer and a call with no terminal share: the list, the player's options and the virtual camera."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from asciicam.cli.build import open_input, wants_auto_style
from asciicam.cli.command import Command
from asciicam.errors import Notify
from asciicam.options import Depth
from asciicam.playback.now_playing import PlayOptions
from asciicam.playback.playlist import Playlist
from asciicam.sources.inputs import CameraInput, Input
from asciicam.sources.source import Source

if TYPE_CHECKING:
    from asciicam.playback.sinks.broadcast import Broadcast


def make_playlist(command: Command, cols: int, notify: Notify, on_failure: Notify) -> tuple[Playlist, PlayOptions]:
    """`on_failure` hears why an input does not play."""
    options = PlayOptions(
        start=command.start,
        end=command.end,
        auto_style=wants_auto_style(command),
        loop=command.loop and not command.several,
        auto_model=command.model == "auto",
        max_fps=command.fps,
        frames=command.frames,
        muted=command.mute,
        volume=command.volume,
    )
    if command.several:  # one that lacks a numbered track still plays, so they are opened without the numbers
        number = command.subs if isinstance(command.subs, int) else None
        options = replace(options, audio=command.audio, subs=number)
        command = replace(command, audio=None, subs=None if number else command.subs)

    def open_one(input: Input) -> Source:
        if command.virtual_camera and isinstance(input, CameraInput):
            from asciicam.outputs.virtual_camera.virtual_camera import choose_input

            input = CameraInput(number=choose_input(input.number))
        return open_input(command, input, cols, notify)

    loop = command.loop and command.several
    return Playlist(command.inputs, open_one, lambda error: on_failure(str(error)), loop), options


@contextmanager
def broadcasting(command: Command, notify: Notify) -> Iterator["Broadcast"]:
    """`notify` hears which camera to pick, and of a driver that fails."""
    from asciicam.outputs.virtual_camera import virtual_camera
    from asciicam.playback.sinks.broadcast import Broadcast
    from asciicam.sources.camera.discovery import DEVICES

    size = virtual_camera.frame_size(command.height or virtual_camera.DEFAULT_HEIGHT)
    read = [input.file for input in command.inputs if isinstance(input.file, Path)]
    read += [DEVICES / f"video{input.number}" for input in command.inputs if isinstance(input, CameraInput)]
    camera = virtual_camera.VirtualCamera(size, command.fps or virtual_camera.DEFAULT_RATE, command.font, read)
    depth: Depth = "truecolor" if command.color == "auto" or command.color == "none" else command.color
    with Broadcast(camera, depth, notify) as broadcast:
        notify(f"in your call, pick the camera {camera.name}")
        yield broadcast
