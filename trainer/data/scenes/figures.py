"""Random outlines and curves, as points: (count, 2)."""

import numpy as np
from numpy.random import Generator

from asciicam.arrays import Array, Size

SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)], float)


def between(rng: Generator, least: float, most: float) -> float:
    """A size, with each doubling as likely as the next."""
    return float(np.exp(rng.uniform(np.log(least), np.log(most))))


def outline(size: Size, radius: float, rng: Generator, roughness: float = 0) -> Array:
    """A closed box, polygon, ellipse or blob, somewhere in a picture of that size."""
    points = SQUARE
    if rng.random() < 0.75:
        turn = np.linspace(0, 2 * np.pi, rng.choice([4, 6, 160, 160, 160, 160]))
        reach: Array = 1 + rng.choice([0, 0.5, 1]) * _wobble(turn, range(2, 7), rng)
        reach += roughness * _wobble(turn, range(7, 30), rng)
        points = np.column_stack([np.cos(turn) * reach, np.sin(turn) * reach])
    return _placed(points * radius * rng.uniform(0.5, 1.5, 2), size, rng)


def curve(size: Size, length: float, rng: Generator) -> Array:
    """An open stroke: straight, gently bent, curling, or with corners."""
    steps = max(3, round(length / 2))
    along = np.linspace(0, 2 * np.pi, steps)
    heading = rng.choice([0, 0.3, 1, 3]) * (rng.normal(0, 0.3) * along + 4 * _wobble(along, range(1, 4), rng))
    if rng.random() < 0.25:
        heading += np.cumsum((rng.random(steps) < 3 / steps) * rng.uniform(-2.6, 2.6, steps))
    points = np.cumsum(np.column_stack([np.cos(heading), np.sin(heading)]), axis=0) * length / steps
    return _placed(points - points.mean(axis=0), size, rng)


def box(left: float, top: float, width: float, height: float) -> Array:
    corners: Array = (SQUARE + 1) / 2 * (width, height) + (left, top)
    return corners


def _wobble(turn: Array, harmonics: range, rng: Generator) -> Array:
    waves: Array = np.sum([rng.normal(0, 0.25 / n) * np.cos(n * turn + rng.uniform(0, 7)) for n in harmonics], axis=0)
    return waves


def _placed(points: Array, size: Size, rng: Generator) -> Array:
    # Rooms and screens are full of level and upright lines.
    square_on = rng.integers(4) * np.pi / 2
    angle = rng.choice([square_on, square_on + rng.normal(0, 0.1), *rng.uniform(0, 2 * np.pi, 3)])
    rotation = np.array([(np.cos(angle), np.sin(angle)), (-np.sin(angle), np.cos(angle))])
    placed: Array = points @ rotation + rng.uniform(0, size)
    return placed
