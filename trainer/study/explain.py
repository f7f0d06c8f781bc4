"""Pictures of each step from a frame to its characters."""

from pathlib import Path

import cv2
import numpy as np

from asciicam.arrays import Array
from asciicam.errors import AsciicamError
from asciicam.options import Edges
from asciicam.outputs.raster.raster import rasterise
from asciicam.render.renderer import Renderer
from trainer import storage
from trainer.data import pictures
from trainer.training import plots

GRID = (64, 22)
CELL = (8, 16)  # pixels, as shown
GRID_COLOUR = (70, 70, 110)
SAMPLE_COLOUR = (255, 165, 0)
ASTRONAUT_CROP = (340, 234, 60, 10)


def explain(path: Path | None, model: str, edges: Edges) -> Path:
    """Return the folder with the pictures."""
    picture = pictures.load(path or pictures.UNSEEN_PHOTO)
    if path is None:
        width, height, left, top = ASTRONAUT_CROP
        picture = picture[top : top + height, left : left + width]
    renderer = Renderer(GRID[0], color="none", model=model, edges=edges, max_rows=GRID[1])
    frame = renderer.render(picture)
    lines, geometry = renderer.seen, renderer.loaded_style.geometry
    assert lines is not None
    samples = _samples(frame.glyphs)
    if not samples.any():
        raise AsciicamError(f"{path} has no lines to draw")

    size = frame.size[0] * CELL[0], frame.size[1] * CELL[1]
    shown_lines = cv2.cvtColor(cv2.resize(lines, size, interpolation=cv2.INTER_NEAREST), cv2.COLOR_GRAY2RGB)
    steps = {
        "1. The frame": cv2.resize(picture, size, interpolation=cv2.INTER_AREA),
        "2. Its lines": shown_lines,
        "3. The grid": _with_grid(shown_lines, samples),
        "4. The characters": rasterise(frame, CELL),
    }
    folder = storage.new_folder("explanation")
    plots.contact_sheet(steps, across=2).save(folder / "steps.png")
    glyphs = list(map(chr, frame.glyphs[samples]))
    plots.tile_sheet(geometry.slice(lines, samples), glyphs, geometry, folder / "tiles.png")
    return folder


def _samples(glyphs: Array) -> Array:
    """A mask with one cell for each of the commonest characters."""
    codes, counts = np.unique(glyphs[glyphs != ord(" ")], return_counts=True)
    samples = np.zeros(glyphs.shape, bool)
    for code in codes[np.argsort(-counts)[: plots.TILES_ACROSS]]:
        places = np.flatnonzero(glyphs == code)
        samples.flat[places[len(places) // 2]] = True
    return samples


def _with_grid(lines: Array, samples: Array) -> Array:
    grid = np.zeros_like(lines)
    grid[:: CELL[1]] = grid[:, :: CELL[0]] = GRID_COLOUR
    for row, col in np.argwhere(samples).tolist():
        cv2.rectangle(grid, (col * CELL[0], row * CELL[1], CELL[0] + 1, CELL[1] + 1), SAMPLE_COLOUR, 2)
    return cv2.max(lines, grid)
