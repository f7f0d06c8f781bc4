"""How a model describes itself, in the metadata of its ONNX file. Every value there is JSON."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from asciicam.arrays import Size
from asciicam.options import PRINTABLE
from asciicam.render.tiles import Geometry

FORMAT = 1
PREFIX = "asciicam."
MAX_CELL = 128  # pixels
MAX_MARGIN = 64
MAX_TONE = 100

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
    # For shaded-colour: the tone, where 1 is white, that each character gives in the brightest ink.
    tones: tuple[float, ...] = ()

    def encode(self) -> dict[str, str]:
        cell, margin = self.geometry.cell, self.geometry.margin
        return encode(self.style, characters=self.characters, cell=cell, margin=margin, tones=self.tones)

    @classmethod
    def decode(cls, entries: Entries) -> "Metadata":
        """Raises ValueError, with the reason, unless the entries describe a network that we can run."""
        style = role(entries)
        characters = _field(entries, "characters", str)
        if characters[:1] != " " or len(set(characters) & set(PRINTABLE)) != len(characters):
            raise ValueError("its characters must be printable ASCII, each once, starting with the space")
        tones = _field(entries, "tones", list)
        usable_tones = [tone for tone in tones if isinstance(tone, int | float) and 0 <= tone < MAX_TONE]
        if style == "shaded-colour" and not len(usable_tones) == len(tones) == len(characters):
            raise ValueError("its tones must be one number for each character")
        geometry = Geometry(_size(entries, "cell", 2, MAX_CELL), _size(entries, "margin", 0, MAX_MARGIN))
        return cls(style, geometry, characters, tuple(usable_tones))


def _field(entries: Entries, name: str, kind: type) -> Any:
    if PREFIX + name not in entries:
        raise ValueError(f"its metadata has no {PREFIX}{name}")
    try:
        value = json.loads(entries[PREFIX + name])
    except (ValueError, RecursionError):
        value = None
    if not isinstance(value, kind):
        raise ValueError(f"its {PREFIX}{name} is not a JSON {kind.__name__}")
    return value


def _size(entries: Entries, name: str, least: int, most: int) -> Size:
    match _field(entries, name, list):
        case [int(x), int(y)] if least <= min(x, y) and max(x, y) <= most:
            return x, y
    raise ValueError(f"its {name} must be two whole numbers from {least} to {most}")
