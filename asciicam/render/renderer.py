"""The library's interface."""

import os
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Protocol

import cv2
import numpy as np
from numpy.typing import ArrayLike

from asciicam import options
from asciicam.arrays import Array, Size
from asciicam.errors import AsciicamError
from asciicam.image import ArrayImage, Image, Planes, Window
from asciicam.inference.batches import Progress, unheard
from asciicam.opencv import on_one_thread
from asciicam.render import catalogue, styles
from asciicam.render.drawing import Drawing, Turn, alone
from asciicam.render.networks.network import Network
from asciicam.render.settings import Settings
from asciicam.render.styles.style import Style
from asciicam.render.temporal.exposure import Exposure
from asciicam.render.text.frame import TextFrame
from asciicam.render.viewport import Crop, Viewport

if TYPE_CHECKING:
    from asciicam.people.expression import Face
    from asciicam.people.watcher import People
    from asciicam.render.subject import Subject


class HasImage(Protocol):
    """Such as a video's frame."""

    @property
    def image(self) -> Image: ...


class PillowImage(Protocol):
    def getexif(self) -> Any: ...


type Picture = Image | HasImage | PillowImage | ArrayLike


@dataclass
class _Memory:
    """All that a renderer keeps of earlier frames."""

    drawing: Drawing | None = None
    layout: object = None  # the sizes that it works at
    viewport: Viewport | None = None
    subject: "Subject | None" = None


@dataclass(frozen=True, eq=False)
class Renderer(Settings):
    """Turns pictures into text. Successive calls count as a video, and are kept steady.

    To change a setting, make another with `dataclasses.replace`, which is cheap and starts afresh.
    """

    # The viewport of a frame that is given none.
    crop: Crop | None = Viewport.crop
    mirror: bool = Viewport.mirror
    zoom: float = Viewport.zoom
    centre: tuple[float, float] = Viewport.centre
    viewport: Viewport = field(init=False, repr=False)

    _memory: _Memory = field(default_factory=_Memory, init=False, repr=False)

    # Two with the same settings may have seen different frames.
    __eq__ = object.__eq__
    __hash__ = object.__hash__

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "viewport", Viewport(self.crop, self.mirror, self.zoom, self.centre))

    @on_one_thread
    def render(
        self,
        picture: Picture,
        progress: Progress = unheard,
        turn: Turn = alone,
        viewport: Viewport | None = None,
        people: "People | None" = None,
    ) -> TextFrame:
        """Draw uint8 pixels, a Pillow image or a video's frame. `progress` hears the share done.

        A caller that gives the `people` has framed them too.
        """
        image = as_image(picture)
        viewport = viewport or self.viewport
        if self.watches_people and people is None:
            with turn("watch"):
                people, viewport = self._subject().find(image, getattr(picture, "time", None), self, viewport)
        (cols, rows), window, _, (width, height) = viewport.framing(self, image.size)
        grid = (cols + 1) // 2 if self.spaced else cols, rows
        planes = self._planes(image, window, grid)
        faces: list[Face] = []
        if people is not None:
            from asciicam.render import subject

            if self.follow:
                planes = subject.exposed(planes, people.gain)
                faces = subject.on_grid(people.faces, image.size, window, grid, viewport.mirror)
            if self.cutout:
                planes = subject.cut_out(planes, people, window)
        if viewport.mirror:
            planes = planes.map(lambda plane: cv2.flip(plane, 1))
        with turn("layout"):
            drawing = self._drawing(grid, planes, viewport)
        try:
            cells = drawing.draw(planes, faces, progress, turn)
        except BaseException:
            self.reset()  # it has taken in a frame that it did not draw
            raise
        if self.spaced:
            cells = cells.spaced(cols)
        frame = TextFrame(cells.glyphs, cells.inks, self.color, self.background, self.cell_aspect, cells.backgrounds)
        return frame.trimmed() if self.trim else replace(frame, picture_aspect=width / height)

    def reset(self) -> None:
        """Forget the frames so far, as after a seek."""
        self._memory.drawing = None
        if self._memory.subject:
            self._memory.subject.reset()

    def draws_like(self, other: Renderer) -> bool:
        """Whether all their settings are the same."""
        return all(getattr(self, each.name) == getattr(other, each.name) for each in fields(Settings))

    def rows(self, size: Size) -> int:
        """The height of the text for a picture of that width and height."""
        return self.viewport.framing(self, size).grid[1]

    @cached_property
    def loaded_style(self) -> Style:
        """The style, with its networks. They are loaded on first use, and shared between renderers."""
        style = styles.table()[self.style]
        if self.color == "none" and style.WITHOUT_COLOUR:
            style = styles.table()[style.WITHOUT_COLOUR]
        return style.suiting(self)(self, self._load)

    @property
    def seen(self) -> Array | None:
        """The prepared picture that the glyph network last saw: the lines, or the tones."""
        drawing = self._memory.drawing
        return drawing.prepared.plane if drawing and drawing.prepared else None

    @property
    def network(self) -> Network | None:
        """The one to name to the user: of the model that was asked for, if that has one for this style."""
        return self._asked_for or next(iter(self.loaded_style.networks), None)

    @property
    def slow(self) -> bool:
        """Whether a frame can keep someone waiting."""
        return any(network.slow for network in self.loaded_style.networks)

    @property
    def notices(self) -> list[str]:
        """Where frames are not drawn by the model or the device that was asked for."""
        notices = [network.placement.failure for network in self.loaded_style.networks if network.placement.failure]
        return notices if self._asked_for or self.unicode else [*notices, self._stand_in_notice]

    @cached_property
    def _stand_in_notice(self) -> str:
        """Worded once, since that looks at the model's files and `notices` is read for every frame."""
        few_colours = self.color in ("16", "none") and catalogue.natural_style(os.fspath(self.model)) == self.style
        wanted = f"{self.style} without full colour" if few_colours else self.style
        return f"{self.model} does not draw {wanted}, so {catalogue.COMPLETE} does"

    @cached_property
    def _asked_for(self) -> Network | None:
        return catalogue.first_from(os.fspath(self.model), self.loaded_style.networks)

    def _subject(self) -> "Subject":
        from asciicam.render.subject import Subject

        self._memory.subject = self._memory.subject or Subject()
        return self._memory.subject

    def _load[Loaded: Network](self, kind: type[Loaded], *roles: str) -> Loaded:
        network = catalogue.load(os.fspath(self.model), roles, self.device)
        assert isinstance(network, kind)
        return network

    def _drawing(self, grid: Size, planes: Planes, viewport: Viewport) -> Drawing:
        """The one under way, unless its cells now lie elsewhere. A viewport that moves sees the same light."""
        memory = self._memory
        layout = grid, planes.luma.shape
        if memory.drawing and memory.viewport != viewport:
            memory.drawing = Drawing(self.loaded_style, grid, memory.drawing.exposure)
        elif memory.drawing is None or memory.layout != layout:
            memory.drawing = Drawing(self.loaded_style, grid, Exposure())
        memory.layout = layout
        memory.viewport = viewport
        return memory.drawing

    def _planes(self, image: Image, window: Window, grid: Size) -> Planes:
        """The pixels that lie under the grid."""
        self._check_grid(grid, image.size)
        width, height = image.resolution
        shown = round(width * (window.right - window.left)), round(height * (window.bottom - window.top))
        return image.planes(*self.loaded_style.plane_sizes(grid, shown), window)

    def _check_grid(self, grid: Size, size: Size) -> None:
        cols, rows = grid
        row_width, row_height = self.loaded_style.geometry.pixels((cols, 1))
        most_rows = min(options.MAX_ROWS, options.MAX_PREPARED_PIXELS // (row_width * row_height))
        if rows > most_rows:
            raise AsciicamError(
                f"a {size[0]} x {size[1]} picture at {self.cols} columns needs {rows} rows,"
                f" and the limit is {most_rows}; use fewer columns, or crop it"
            )


def as_image(picture: Any) -> Image:
    """Raises ValueError for anything that is no `Picture`."""
    image = getattr(picture, "image", picture)
    if isinstance(image, Image):
        return image
    if hasattr(picture, "getexif") and all(picture.size):
        from asciicam.render.pillow import from_pillow

        return from_pillow(picture)
    if isinstance(picture, str | os.PathLike):
        raise ValueError("a picture must be pixels, not a file's name; open it with PIL.Image.open or asciicam.open")
    pixels = np.asarray(picture)
    channels = pixels.shape[2:]
    if pixels.dtype != np.uint8 or pixels.ndim < 2 or channels not in ((), (1,), (3,), (4,)) or not pixels.size:
        wanted = "uint8 of shape (height, width) or (height, width, 1, 3 or 4)"
        raise ValueError(f"a picture must be a Pillow image, or {wanted}, not {pixels.dtype} {pixels.shape}")
    return ArrayImage(cv2.cvtColor(pixels, cv2.COLOR_GRAY2RGB) if channels in ((), (1,)) else pixels)
