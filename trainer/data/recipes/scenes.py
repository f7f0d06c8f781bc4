"""Tiles of scenes and photographs, prepared as the viewer does and labelled by the fitter."""

from functools import partial
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from asciicam.arrays import Array
from asciicam.image import ArrayImage
from asciicam.options import Depth, StyleName
from asciicam.render.networks.metadata import Metadata
from asciicam.render.renderer import Renderer
from asciicam.render.styles import painted
from trainer.data import pictures
from trainer.data.dataset import Dataset, Description, Examples
from trainer.data.labels import teacher
from trainer.data.scenes import scene
from trainer.parallel import on_all_cores

GRID = (100, 30)
SCENE_SIZE = (400, 240)
PHOTO_SHARE = 0.6
TILES_PER_PICTURE = 1000
# The viewer's settings under which each kind of network draws.
SETTINGS: dict[str, tuple[StyleName, Depth]] = {
    "lines": ("lines", "none"),
    "shaded": ("shaded", "none"),
    "shaded-colour": ("shaded", "truecolor"),
}


def build(style: str, count: int, photos: list[Path], fonts: list[Path], seed: int) -> Dataset:
    metadata = teacher(style, tuple(fonts)).metadata
    about = Description("scenes", list(metadata.characters), metadata.geometry.tile_shape, seed)
    about.binary = style == "lines"
    about.drawing = metadata.encode()
    about.counts = {"pictures": count, "photographs viewed": len(photos), "fonts": len(fonts)}
    label = partial(_label, style=style, photos=photos, fonts=tuple(fonts), seed=seed)
    return Dataset.write(about, on_all_cores(label, range(count), "Fitting glyphs"))


def generated(rng: Generator) -> Array:
    return scene(SCENE_SIZE, rng)[..., :3].copy()


def prepared(picture: Array, metadata: Metadata, detail: int = 0) -> Array:
    """What the viewer would show a network of that kind."""
    if metadata.style == painted.ROLE:  # which is the luma as it is
        return ArrayImage(picture).planes(metadata.geometry.pixels(GRID), None).luma
    style, color = SETTINGS[metadata.style]
    renderer = Renderer(GRID[0], style, color, detail=detail, device="cpu")
    renderer.render(picture)
    assert renderer.seen is not None
    return cv2.resize(renderer.seen, metadata.geometry.pixels(GRID), interpolation=cv2.INTER_NEAREST)


def _label(index: int, style: str, photos: list[Path], fonts: tuple[Path, ...], seed: int) -> Examples:
    rng = np.random.default_rng([seed, index])
    if rng.random() < PHOTO_SHARE:
        picture = pictures.view(pictures.load(photos[rng.integers(len(photos))]), rng)
    else:
        picture = generated(rng)
    metadata, fit = teacher(style, fonts)
    plane = prepared(picture, metadata, int(rng.integers(-2, 3)))
    # The viewer never asks about an empty tile, and the fitter sees nothing beyond the picture's border.
    geometry = metadata.geometry
    wanted = geometry.spread(plane) > painted.FLAT if style == painted.ROLE else geometry.touched(plane)
    wanted[[0, -1]] = wanted[:, [0, -1]] = False
    wanted &= rng.random(wanted.shape) * wanted.sum() < TILES_PER_PICTURE
    costs = fit(plane)[wanted]
    return Examples(metadata.geometry.slice(plane, wanted), costs.argmin(axis=1), str(index), costs)
