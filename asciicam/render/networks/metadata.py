"""How a model describes itself, in the metadata of its ONNX file. Every value there is JSON."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from asciicam.arrays import Size
from asciicam.options import PRINTABLE
from asciicam.render.networks.tiles import Geometry

FORMAT = 1
PREFIX = "asciicam."
MAX_CELL = 128  # pixels
MAX_MARGIN = 64
MAX_TONE = 100
MAX_WEIGHT = 100

Entries = Mapping[str, str]


def encode(role: str, **fields: object) -> dict[str, str]:
    return {PREFIX + name: json.dumps(value) for name, value in {"format": FORMAT, "style": role, **fields}.items()}


def role(entries: Entries) -> str:
    """What the network is for. Raises ValueError, with the reason, unless the format is one that we read."""
    version = _field(entries, "format", int)
    if version != FORMAT:
        age = "newer than" if version > FORMAT else "unknown to"
        raise ValueError(f"its format {version} is {age} this asciicam, which reads format {FORMAT}")
    return str(_field(entries, "style", str))


@dataclass(frozen=True)
class Metadata:
    """Of a glyph network."""

    style: str
    geometry: Geometry
    characters: str = PRINTABLE  # what each index that the network returns stands for
    # The tone, where 1 is white, that each character gives in the brightest ink. For painted, that is its coverage.
    tones: tuple[float, ...] = ()
    # For painted: each character's weights for a tile's pixels, whose sum is the contrast to draw it with.
    stencils: tuple[tuple[float, ...], ...] = ()

    def encode(self) -> dict[str, str]:
        cell, margin = self.geometry.cell, self.geometry.margin
        stencils = {"stencils": self.stencils} if self.stencils else {}
        return encode(self.style, characters=self.characters, cell=cell, margin=margin, tones=self.tones, **stencils)

    @classmethod
    def decode(cls, entries: Entries) -> Metadata:
        """Raises ValueError, with the reason, unless the entries describe a network that we can run."""
        style = role(entries)
        characters = _field(entries, "characters", str)
        if characters[:1] != " " or len(set(characters) & set(PRINTABLE)) != len(characters):
            raise ValueError("its characters must be printable ASCII, each once, starting with the space")
        tones = _field(entries, "tones", list)
        usable_tones = [tone for tone in tones if isinstance(tone, int | float) and 0 <= tone < MAX_TONE]
        if style in ("shaded-colour", "painted") and not len(usable_tones) == len(tones) == len(characters):
            raise ValueError("its tones must be one number for each character")
        geometry = Geometry(_size(entries, "cell", 2, MAX_CELL), _size(entries, "margin", 0, MAX_MARGIN))
        if style != "painted":
            return cls(style, geometry, characters, tuple(usable_tones))
        if not all(0 < tone < 1 for tone in tones[1:]) or tones[0] != 0:
            raise ValueError("its tones must be between 0 and 1, and 0 for the space")
        return cls(style, geometry, characters, tuple(tones), _stencils(entries, len(characters), geometry))


def _stencils(entries: Entries, count: int, geometry: Geometry) -> tuple[tuple[float, ...], ...]:
    height, width = geometry.tile_shape
    with suppress(TypeError, ValueError, OverflowError):
        weights = np.array(_field(entries, "stencils", list), float)
        if weights.shape == (count, height * width) and np.all(np.abs(weights) < MAX_WEIGHT):
            return tuple(map(tuple, weights.tolist()))
    raise ValueError(f"its stencils must be {height * width} numbers for each character")


def _field(entries: Entries, name: str, kind: type) -> Any:
    if PREFIX + name not in entries:
        raise ValueError(f"its metadata has no {PREFIX}{name}")
    try:
        value = json.loads(entries[PREFIX + name])
    except ValueError, RecursionError:
        value = None
    if not isinstance(value, kind):
        raise ValueError(f"its {PREFIX}{name} is not a JSON {kind.__name__}")
    return value


def _size(entries: Entries, name: str, least: int, most: int) -> Size:
    match _field(entries, name, list):
        case [int(x), int(y)] if least <= min(x, y) and max(x, y) <= most:
            return x, y
    raise ValueError(f"its {name} must be two whole numbers from {least} to {most}")
