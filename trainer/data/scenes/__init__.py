"""Generated pictures whose lines are known exactly."""

from collections.abc import Callable

from numpy.random import Generator

from asciicam.arrays import Array, Size
from trainer.data.scenes import artwork, lettering
from trainer.data.scenes.canvas import Canvas

# Each kind of scene, and how often it comes up.
KINDS: dict[Callable[[Canvas, Generator], None], float] = {
    artwork.flat_shapes: 0.08,
    artwork.textured_shapes: 0.14,
    artwork.pen_drawing: 0.2,
    artwork.cartoon: 0.09,
    artwork.pixel_art: 0.03,
    artwork.wall: 0.05,
    lettering.sign: 0.36,
    lettering.screen: 0.05,
}


def scene(size: Size, rng: Generator) -> Array:
    """uint8, (height, width, 4): red, green, blue and the lines."""
    paint = list(KINDS)[rng.choice(len(KINDS), p=list(KINDS.values()))]
    canvas = Canvas(size)
    paint(canvas, rng)
    return canvas.finish()
