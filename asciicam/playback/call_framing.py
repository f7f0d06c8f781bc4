"""What a call gets of the picture in the viewer: unmirrored, in the call's own shape, and never more than is shown."""

from dataclasses import replace

from asciicam.arrays import Size
from asciicam.render.framing import framing
from asciicam.render.renderer import Renderer
from asciicam.render.settings import Settings

CELL_ASPECT = 2
NARROWEST_CELL = 4  # pixels; in less, a character is only a smudge


def for_call(shown: Renderer, picture: Size, frame: Size, cols: int, live: bool) -> Renderer:
    """With `cols` columns across a frame of that many pixels, and the rows that exactly fill it."""
    width, height = frame
    cols = min(cols, width // NARROWEST_CELL)
    square_rows = cols * height / width
    rows = max(1, round(square_rows / CELL_ASPECT))
    # A camera covers the frame, as it would without us. A film, a crop or a portrait is seen whole.
    covers = shown.fill or (live and shown.crop is None and picture[0] >= picture[1])
    return replace(
        shown,
        cols=cols,
        max_rows=rows,
        cell_aspect=square_rows / rows,
        crop=_part(shown, picture),
        fill=covers,
        zoom=1.0,
        centre=Settings.centre,
        mirror=False,
        trim=False,
    )


def shown_cols(shown: Settings, picture: Size) -> int:
    """How many of the viewer's columns lie across the part that the call gets."""
    (cols, _), window, _ = framing(shown, picture)
    width, *_ = _part(shown, picture)
    return round(cols * width / ((window.right - window.left) * picture[0]))


def _part(shown: Settings, picture: Size) -> tuple[int, int, int, int]:
    """The middle of what is shown, enlarged by the zoom whatever the terminal's shape. Like `crop`, but unmirrored."""
    window = framing(shown, picture).window
    width, height = shown.crop[:2] if shown.crop else picture
    left, width = _middle(window.left * picture[0], window.right * picture[0], width / shown.zoom)
    top, height = _middle(window.top * picture[1], window.bottom * picture[1], height / shown.zoom)
    return width, height, left, top


def _middle(start: float, stop: float, longest: float) -> tuple[int, int]:
    """The first pixel and the count, of at least one."""
    count = max(1, round(min(stop - start, longest)))
    return max(0, min(round((start + stop - count) / 2), round(stop) - count)), count
