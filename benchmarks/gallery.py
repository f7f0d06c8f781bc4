"""The pictures in the docs: `python -m benchmarks.gallery`. Needs chafa on the path."""

import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import get_args

import numpy as np
from PIL import Image, ImageOps
from rich.console import Console
from rich.text import Text
from skimage import data

from asciicam import Renderer, TextFrame, save
from asciicam.arrays import Array, Size
from asciicam.options import StyleName
from asciicam.outputs.files import saving
from asciicam.outputs.raster.raster import rasterise
from asciicam.render.text.theme import THEMES
from trainer.training.plots import contact_sheet

COLS, CELL = 100, (7, 14)
FOLDER = Path("docs/pictures")
# For each style: a picture, the middle of its subject, and the zoom to begin with.
TOUR: dict[StyleName, tuple[str, tuple[float, float], float]] = {
    "glow": ("coffee", (0.48, 0.42), 1),
    "painted": ("cat", (0.5, 0.55), 1),
    "comic": ("astronaut", (0.44, 0.36), 1.2),
    "lines": ("astronaut", (0.44, 0.36), 1.44),
    "shaded": ("coffee", (0.48, 0.42), 1),
}
TOUR_ZOOM = 1.2
TOUR_ROWS = 30
TOUR_FRAMES = 10
TOUR_FPS = 8
CHAFA_MODES = {"with backgrounds": "-c full", "inks only": "--fg-only -c full", "one colour": "--fg-only -c none"}
LAYOUT = [
    *("source", "asciicam, glow", "asciicam, comic"),
    *("asciicam, lines", "asciicam, shaded", "asciicam, shaded in one colour"),
    *("asciicam, painted", "asciicam, painted in blocks", "asciicam, glow in braille"),
    *("chafa, with backgrounds", "chafa, inks only", "chafa, one colour"),
]
PORTRAIT_GRID, PORTRAIT_CELL = (52, 29), (8, 16)
CALL_GRID = 96, 27
STYLE_COLS = 60
GIF_COLS, GIF_FPS = 80, 12
GIF_STEP = 2  # how fast the view closes in


def main() -> None:
    horse = np.dstack([data.horse() * np.uint8(255)] * 3)
    pictures = {
        "astronaut": data.astronaut()[:340],
        "coffee": data.coffee(),
        "cat": data.chelsea(),
        "horse": horse,
    }
    for name, picture in pictures.items():
        frames = {f"asciicam, {style}": Renderer(COLS, style).render(picture) for style in get_args(StyleName)}
        grid = frames["asciicam, lines"].size
        frames["asciicam, shaded in one colour"] = Renderer(COLS, "shaded", "none").render(picture)
        frames["asciicam, painted in blocks"] = Renderer(COLS, "painted", unicode=True).render(picture)
        frames["asciicam, glow in braille"] = Renderer(COLS, "glow", unicode=True).render(picture)
        frames |= {f"chafa, {mode}": _chafa(picture, grid, options) for mode, options in CHAFA_MODES.items()}
        panels = {title: rasterise(frame, CELL) for title, frame in frames.items()}
        panels["source"] = np.array(Image.fromarray(picture).resize((grid[0] * CELL[0], grid[1] * CELL[1])))
        contact_sheet({title: panels[title] for title in LAYOUT}, 3).save(FOLDER / f"{name}.webp", quality=70)
    _tour(pictures, FOLDER / "tour.webp")
    _portrait(data.astronaut(), FOLDER / "portrait.webp")
    _call(data.astronaut(), FOLDER / "call.webp")
    _styles(pictures["coffee"], FOLDER / "styles.webp")
    _gif(pictures["coffee"], FOLDER / "zoom.gif")


def _portrait(picture: Array, path: Path) -> None:
    cols, rows = PORTRAIT_GRID
    followed = Renderer(cols, "glow", max_rows=rows, follow=True)
    renderers = followed, replace(followed, cutout=True), replace(followed, cutout=True, style="lines")
    panels = [rasterise(renderer.render(picture), PORTRAIT_CELL) for renderer in renderers]
    Image.fromarray(np.hstack(panels)).save(path, lossless=True)


def _call(picture: Array, path: Path) -> None:
    cols, rows = CALL_GRID
    renderer = Renderer(cols, "glow", max_rows=rows, follow=True, cutout=True)
    Image.fromarray(rasterise(renderer.render(picture), PORTRAIT_CELL)).save(path, lossless=True)


def _styles(picture: Array, path: Path) -> None:
    renderers = {style: Renderer(STYLE_COLS, style) for style in get_args(StyleName)}
    renderers["painted --unicode"] = Renderer(STYLE_COLS, "painted", unicode=True)
    panels = {title: rasterise(renderer.render(picture), CELL) for title, renderer in renderers.items()}
    contact_sheet(panels, 3).save(path, quality=80)


def _gif(picture: Array, path: Path) -> None:
    """A second of a zoom, in and out again."""
    whole = Image.fromarray(picture)
    margins = [GIF_STEP * min(step, GIF_FPS - step) for step in range(GIF_FPS)]
    views = [ImageOps.crop(whole, (3 * margin, 2 * margin)).resize(whole.size) for margin in margins]
    save(views, path, Renderer(GIF_COLS, "glow"), fps=GIF_FPS, force=True)


def _tour(pictures: dict[str, Array], path: Path) -> None:
    """A slow zoom in each style."""
    with saving(path, "", force=True) as writer:
        for style, (name, centre, first_zoom) in TOUR.items():
            for zoom in first_zoom * np.geomspace(1, TOUR_ZOOM, TOUR_FRAMES):
                renderer = Renderer(COLS, style, max_rows=TOUR_ROWS, fill=True, zoom=zoom, centre=centre)
                frame = replace(renderer.render(pictures[name]), caption=f"--style {style}")
                writer.add_frame(frame, writer.frames / TOUR_FPS, 1 / TOUR_FPS)


def _chafa(picture: Array, grid: Size, mode: str) -> TextFrame:
    with tempfile.NamedTemporaryFile(suffix=".png") as file:
        Image.fromarray(picture).save(file.name)
        options = f"-f symbols --symbols ascii {mode} --stretch --polite on -s {grid[0]}x{grid[1]}"
        output = subprocess.check_output(["chafa", *options.split(), file.name], text=True)
    glyphs = np.full(grid[::-1], ord(" "), np.uint8)
    inks = np.zeros((*grid[::-1], 3), np.uint8)
    backgrounds = np.zeros((*grid[::-1], 4), np.uint8)
    console = Console()
    for y, row in enumerate(Text.from_ansi(output).split()):
        for x, char in enumerate(row.plain):
            style = row.get_style_at_offset(console, x)
            ink = style.color.get_truecolor() if style.color else THEMES["dark"].ink
            ground = style.bgcolor.get_truecolor() if style.bgcolor else THEMES["dark"].paper
            if style.reverse:
                ink, ground = ground, ink
            glyphs[y, x], inks[y, x], backgrounds[y, x] = ord(char), ink, (*ground, 255)
    return TextFrame(glyphs, inks, backgrounds=backgrounds)


if __name__ == "__main__":
    main()
