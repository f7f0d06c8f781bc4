"""What one run is to do, as the command line and the user's defaults have it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from asciicam.options import FULL_VOLUME, PRINTABLE, Background, Depth, Device, Edges, Position, StyleName
from asciicam.sources.inputs import Input

type Mode = Literal["info", "prompt", "save", "viewer", "call", "stream"]  # each is a file in `modes`


@dataclass(frozen=True)
class Command:
    mode: Mode
    given: frozenset[str]  # the options on the command line that ask for something
    inputs: Sequence[Input]
    files: Sequence[Path]  # that were read to make it: the defaults, and any lists
    print_box: tuple[int, int] | None  # of the terminal or the preview pane that standard output leads to

    # The rest are options, under their own names.
    style: StyleName | Literal["auto"] = "auto"
    color: Depth | Literal["auto"] = "auto"
    background: Background | Literal["auto"] = "auto"
    charset: str = PRINTABLE
    without: str = ""
    unicode: bool = False
    tint: str = "off"
    detail: int = 0
    cell_aspect: float | None = None
    mirror: bool | None = None
    spaced: bool = False
    edges: Edges = "learned"
    model: str = "auto"
    device: Device = "auto"

    cols: int | None = None
    size: tuple[int, int] | None = None
    fill: bool = False
    crop: tuple[int, int, int, int] | None = None
    zoom: float = 1.0
    follow: bool = False
    cutout: bool = False
    trim: bool = False

    start: Position = 0.0
    end: Position | None = None
    frames: int | None = None
    fps: float | None = None
    loop: bool = False
    mute: bool = False
    volume: int = FULL_VOLUME
    audio: int | None = None
    subs: Path | int | str | None = None  # text is "off" or a language
    subs_delay: float = 0.0

    virtual_camera: bool = False
    output: Path | None = None
    force: bool = False
    height: int | None = None
    font: Path | None = None
    transparent: bool | None = None

    @property
    def first_model(self) -> str:
        """Only a player goes on from it to another."""
        return "compact" if self.model == "auto" else self.model

    @property
    def several(self) -> bool:
        return len(self.inputs) > 1

    @property
    def plays_media(self) -> bool:
        """Files, pipes or URLs, which may have sound and subtitles, or be damaged."""
        return "sources" in self.given
