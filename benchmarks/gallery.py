"""The pictures in the docs: `python -m benchmarks.gallery`. Needs chafa on the path."""

import subprocess
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image
from rich.console import Console
from rich.text import Text
from skimage import data

from asciicam import Renderer, TextFrame
from asciicam.arrays import Array, Size
from asciicam.outputs.raster import rasterise
from trainer.training.plots import contact_sheet

COLS, CELL = 100, (7, 14)
FOLDER = Path("docs/pictures")


def main() -> None:
    horse = np.dstack([data.horse() * np.uint8(255)] * 3)
    pictures = {
        "astronaut": data.astronaut()[:340],
        "coffee": data.coffee(),
        "cat": data.chelsea(),
        "horse": horse,
    }
    for name, picture in pictures.items():
        lines = Renderer(COLS).render(picture)
        frames = {
            "asciicam, lines": lines,
            "asciicam, shaded": Renderer(COLS, "shaded").render(picture),
            "chafa, colour": _chafa(picture, lines.size, "full"),
            "asciicam, shaded in one colour": Renderer(COLS, "shaded", "none").render(picture),
            "chafa, one colour": _chafa(picture, lines.size, "none"),
        }
        panels = [(title, rasterise(frame, CELL)) for title, frame in frames.items()]
        panels.insert(3, ("source", np.array(Image.fromarray(picture).resize(panels[0][1].shape[1::-1]))))
        contact_sheet(dict(panels), 3).save(FOLDER / f"{name}.webp", quality=88)
        if name == "coffee":
            Image.fromarray(np.hstack([panels[0][1], panels[1][1]])).save(FOLDER / "readme.png", optimize=True)


def _chafa(picture: Array, grid: Size, colours: str) -> TextFrame:
    with tempfile.NamedTemporaryFile(suffix=".png") as file:
        Image.fromarray(picture).save(file.name)
        options = f"-f symbols --symbols ascii --fg-only -c {colours} --stretch --polite on -s {grid[0]}x{grid[1]}"
        output = subprocess.check_output(["chafa", *options.split(), file.name], text=True)
    glyphs, inks, console = (
        np.full(grid[::-1], ord(" "), np.uint8),
        np.zeros((*grid[::-1], 3), np.uint8),
        Console(),
    )
    for y, row in enumerate(Text.from_ansi(output).split()):
        for x, char in enumerate(row.plain):
            colour = row.get_style_at_offset(console, x).color
            glyphs[y, x], inks[y, x] = ord(char), colour.get_truecolor() if colour else 235
    return TextFrame(glyphs, inks)


if __name__ == "__main__":
    main()
