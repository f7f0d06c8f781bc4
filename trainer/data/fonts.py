"""Finding fonts, and drawing the printable characters in them."""

import hashlib
import string
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache, partial
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from asciicam.arrays import Array
from asciicam.errors import AsciicamError
from asciicam.options import PRINTABLE
from asciicam.outputs.raster.fonts import BUNDLED_FONT, lacking
from trainer.parallel import on_all_cores

PACKAGED = Path(str(files("matplotlib"))) / "mpl-data/fonts/ttf"
# What terminals commonly use. Cousine has Liberation Mono's design, and Menlo is close to DejaVu.
MONOSPACE = [BUNDLED_FONT, PACKAGED / "DejaVuSansMono.ttf", *sorted(Path(__file__).parent.glob("monospace/*.woff"))]
SYSTEM = [
    "/usr/share/fonts",
    "/usr/local/share/fonts",
    "/usr/share/texlive/texmf-dist/fonts",
    "/usr/share/texmf/fonts",
    "~/.fonts",
    "~/.local/share/fonts",
    "/System/Library/Fonts",
    "/Library/Fonts",
    "~/Library/Fonts",
    "C:/Windows/Fonts",
    "~/AppData/Local/Microsoft/Windows/Fonts",
]
SUFFIXES = {".ttf", ".otf", ".ttc"}
ALPHANUMERIC = [PRINTABLE.index(char) for char in string.ascii_letters + string.digits]
LEGIBLE_SHARE = 0.12  # of its letters that must look like themselves; chance gives 0.02


class Font(NamedTuple):
    name: str
    family: str
    glyphs: Array  # uint8, (95, side, side), light on dark
    present: Array  # which of them the font has


def find(extra: Iterable[Path]) -> list[Path]:
    """Every font file on the system, among matplotlib's, and in the `extra` folders."""
    for folder in extra:
        if not folder.is_dir():
            raise AsciicamError(f"--fonts {folder}: no such folder")
    folders = [PACKAGED, *(Path(name).expanduser() for name in SYSTEM), *extra]
    found = (path for folder in folders for path in folder.rglob("*") if path.suffix.lower() in SUFFIXES)
    return sorted({path.resolve() for path in found})


def usable(paths: list[Path], side: int, margin: int, counts: Counter[str]) -> Iterator[Font]:
    """Draw each font that has letters and is not a copy of an earlier one, counting what is skipped."""
    seen = set()
    for font in on_all_cores(partial(draw, side=side, margin=margin), paths, "Drawing fonts"):
        if isinstance(font, str):
            counts[font] += 1
        elif (digest := hashlib.sha256(font.glyphs[ALPHANUMERIC].tobytes()).digest()) in seen:
            counts["duplicate fonts"] += 1
        else:
            seen.add(digest)
            counts["fonts used"] += 1
            counts["missing glyphs"] += int((~font.present).sum())
            yield font


def draw(path: Path, side: int, margin: int) -> Font | str:
    """A font's characters, or the heading to count it under if it is of no use."""
    try:
        face = ImageFont.truetype(path, 100, layout_engine=ImageFont.Layout.BASIC)
        font = _draw_face(face, side, margin)
    except OSError, ValueError:
        return "broken fonts"
    if font is None:
        return "fonts without Latin letters"
    likeness = _thumbnails(font.glyphs) @ _plain_thumbnails().T
    legible = (likeness.argmax(axis=1) == np.arange(len(ALPHANUMERIC)))[font.present[ALPHANUMERIC]]
    return font if legible.mean() >= LEGIBLE_SHARE else "symbol fonts"


def _draw_face(face: ImageFont.FreeTypeFont, side: int, margin: int) -> Font | None:
    """All characters share one size and baseline, since only these tell `o` from `O`, or `,` from `'`."""
    present = _present(face)
    if present[ALPHANUMERIC].sum() < 26:
        return None
    left, top, right, bottom = np.array([face.getbbox(char, anchor="ls") for char in PRINTABLE])[present].T
    zoom = (side - 2 * margin) / max(bottom.max() - top.min(), (right - left).max())
    baseline = side / 2 - zoom * (bottom.max() + top.min()) / 2
    sized = face.font_variant(size=face.size * zoom)
    glyphs = np.zeros((len(PRINTABLE), side, side), np.uint8)
    for index, centre in zip(np.flatnonzero(present), zoom * (left + right) / 2, strict=True):
        canvas = Image.new("L", (side, side))
        ImageDraw.Draw(canvas).text((side / 2 - centre, baseline), PRINTABLE[index], 255, sized, anchor="ls")
        inside = slice(margin, side - margin)
        glyphs[index, inside, inside] = np.asarray(canvas)[inside, inside]
    # "Roboto Slab" and "RobotoCondensed" are one family: holding out only one would flatter the network.
    name = " ".join(filter(None, face.getname()))
    return Font(name, "".join(filter(str.isalpha, name)).lower()[:4], glyphs, present)


def _present(face: ImageFont.FreeTypeFont) -> Array:
    """Which of the printable characters it has."""
    missing = lacking(face, PRINTABLE)
    return np.array([char not in missing for char in PRINTABLE])


def _thumbnails(glyphs: Array) -> Array:
    """Each letter and digit cropped to its ink, as a unit vector."""
    small = np.zeros((len(ALPHANUMERIC), 12 * 12), np.float32)
    for row, glyph in zip(small, glyphs[ALPHANUMERIC], strict=True):
        x, y, width, height = cv2.boundingRect(glyph)
        if width:
            row[:] = cv2.resize(glyph[y : y + height, x : x + width], (12, 12), interpolation=cv2.INTER_AREA).flat
    small -= small.mean(axis=1, keepdims=True)
    unit: Array = small / (np.linalg.norm(small, axis=1, keepdims=True) + 1)
    return unit


@cache
def _plain_thumbnails() -> Array:
    font = _draw_face(ImageFont.truetype(PACKAGED / "DejaVuSerif.ttf", 100), 64, 2)
    assert font is not None
    return _thumbnails(font.glyphs)
