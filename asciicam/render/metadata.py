"""How a model describes itself, in the metadata of its ONNX file."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, get_args

from asciicam.options import PRINTABLE, ModelStyle
from asciicam.render.tiles import Geometry

FORMAT = 1
PREFIX = "asciicam."
MAX_CELL, MAX_MARGIN = 128, 64  # pixels


@dataclass(frozen=True)
class Metadata:
    style: ModelStyle
    geometry: Geometry
    characters: str = PRINTABLE  # what each index that the network returns stands for
    # For shaded-colour: the tone, where 1 is white, that each character gives in the brightest ink.
    tones: tuple[float, ...] = ()

    def encode(self) -> dict[str, str]:
        fields = {
            "format": FORMAT,
            "style": self.style,
            "characters": self.characters,
            "cell": self.geometry.cell,
            "margin": self.geometry.margin,
            "tones": self.tones,
        }
        return {PREFIX + name: json.dumps(value) for name, value in fields.items()}

    @classmethod
    def decode(cls, entries: Mapping[str, str]) -> "Metadata":
        """Raises ValueError, with the reason, unless the entries describe a model that we can run."""

        def field(name: str, kind: type) -> Any:
            if PREFIX + name not in entries:
                raise ValueError(f"its metadata has no {PREFIX}{name}")
            try:
                value = json.loads(entries[PREFIX + name])
            except (ValueError, RecursionError):
                value = None
            if not isinstance(value, kind):
                raise ValueError(f"its {PREFIX}{name} is not a JSON {kind.__name__}")
            return value

        def size(name: str, least: int, most: int) -> tuple[int, int]:
            match field(name, list):
                case [int(x), int(y)] if least <= min(x, y) and max(x, y) <= most:
                    return x, y
            raise ValueError(f"its {name} must be two whole numbers from {least} to {most}")

        if (version := field("format", int)) != FORMAT:
            age = "newer than" if version > FORMAT else "unknown to"
            raise ValueError(f"its format {version} is {age} this asciicam, which reads format {FORMAT}")
        style, characters, tones = field("style", str), field("characters", str), field("tones", list)
        if style not in get_args(ModelStyle):
            raise ValueError(f"its style must be one of {', '.join(get_args(ModelStyle))}")
        if characters[:1] != " " or len(set(characters) & set(PRINTABLE)) != len(characters):
            raise ValueError("its characters must be printable ASCII, each once, starting with the space")
        usable_tones = [tone for tone in tones if isinstance(tone, int | float) and 0 <= tone < 100]
        if style == "shaded-colour" and not len(usable_tones) == len(tones) == len(characters):
            raise ValueError("its tones must be one number for each character")
        geometry = Geometry(size("cell", 2, MAX_CELL), size("margin", 0, MAX_MARGIN))
        return cls(style, geometry, characters, tuple(usable_tones))
