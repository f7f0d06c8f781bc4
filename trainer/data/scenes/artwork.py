"""Scenes of shapes and strokes."""

import cv2
import numpy as np
from numpy.random import Generator

from asciicam.arrays import Array
from trainer.data.scenes import figures, paints
from trainer.data.scenes.canvas import OVERSAMPLING, WIDEST_STROKE, Canvas
from trainer.data.scenes.figures import between

USUAL_AREA = 256 * 256  # counts of things are for a picture this large


def flat_shapes(canvas: Canvas, rng: Generator) -> None:
    canvas.pixels[:] = last = paints.colour(rng)
    for _ in range(_count(canvas, 2, 25, rng)):
        last = paints.colour_near(last, rng) if rng.random() < 0.3 else paints.colour(rng)
        canvas.fill(canvas.polygon(figures.outline(canvas.size, between(rng, 8, 140), rng, rng.random() ** 4)), last)


def textured_shapes(canvas: Canvas, rng: Generator) -> None:
    """Like a photograph: rough things on a busy ground, in uneven light."""
    canvas.pixels[:] = paints.texture(canvas.shape, rng)
    for _ in range(_count(canvas, 1, 7, rng)):
        paint = paints.texture if rng.random() < 0.7 else paints.gradient
        mask = canvas.polygon(figures.outline(canvas.size, between(rng, 20, 130), rng, rng.random()))
        canvas.fill(mask, paint(canvas.shape, rng))
    _light(canvas, rng)


def wall(canvas: Canvas, rng: Generator) -> None:
    """Nothing to draw."""
    canvas.pixels[:] = paints.gradient(canvas.shape, rng)
    _light(canvas, rng)


def pen_drawing(canvas: Canvas, rng: Generator) -> None:
    """From a few bold strokes to a fine, crowded engraving."""
    paper = (rng.uniform(215, 270) + rng.normal(0, 6, 3)).clip(0, 255).astype(np.uint8)
    ink = np.full(3, 150 * rng.random() ** 3, np.uint8)
    if rng.random() < 0.3:
        paper = paints.colour(rng)
        ink = paints.colour_against(paper, rng)
    canvas.pixels[:] = paper
    pen = between(rng, 0.8, WIDEST_STROKE) if rng.random() < 0.6 else rng.uniform(1, 3)
    hatched, sketched = rng.random(2) < 0.2
    for _ in range(_count(canvas, 5, 100 / (1 + pen / 2), rng)):
        width = min(pen * rng.uniform(0.7, 1.2), WIDEST_STROKE)
        if rng.random() < 0.55:
            points = figures.curve(canvas.size, between(rng, 6 + 2 * pen, 350), rng)
        else:
            points = figures.outline(canvas.size, between(rng, 3 + 2 * pen, 100), rng)
            if rng.random() < 0.08:
                canvas.fill(canvas.polygon(points), ink)
                continue
            if rng.random() < 0.6:
                canvas.fill(canvas.polygon(points), paper)
            if hatched and rng.random() < 0.5:
                canvas.smudge(canvas.polygon(points) & _hatching(canvas, rng), ink)
        if sketched:
            drift = rng.normal(0, 1.2, 2) + np.linspace(-1, 1, len(points))[:, None] * rng.normal(0, 1.5, 2)
            canvas.smudge(canvas.path(points + drift, width / 2), ink // 2 + paper // 2)
        canvas.stroke(points, ink, width)


def cartoon(canvas: Canvas, rng: Generator) -> None:
    """Flat colours inside inked outlines, with dots for eyes."""
    canvas.pixels[:] = paints.gradient(canvas.shape, rng)
    ink = rng.uniform(0, 50, 3).astype(np.uint8)
    pen = between(rng, 1, 7)
    for _ in range(_count(canvas, 4, 28, rng)):
        points = figures.outline(canvas.size, between(rng, 5 + 2 * pen, 110), rng)
        canvas.fill(canvas.polygon(points), paints.colour(rng))
        if rng.random() < 0.85:
            canvas.stroke(points, ink, pen)
        if rng.random() < 0.5:
            canvas.stroke(figures.curve(canvas.size, between(rng, 8, 90), rng), ink, pen)
        if rng.random() < 0.3:
            canvas.fill(canvas.polygon(figures.outline(canvas.size, rng.uniform(3, 7), rng)), ink)


def pixel_art(canvas: Canvas, rng: Generator) -> None:
    """Enlarged square pixels."""
    side = between(rng, 12, 30) * OVERSAMPLING
    blocks = round(canvas.shape[0] / side), round(canvas.shape[1] / side)
    canvas.pixels[:] = paints.colour(rng)
    for _ in range(rng.integers(2, 6)):
        mask = (paints.clouds(blocks, between(rng, 1.5, 6), rng) > 0.7).view(np.uint8)
        canvas.fill(cv2.resize(mask, canvas.shape[::-1], interpolation=cv2.INTER_NEAREST), paints.colour(rng))


def _count(canvas: Canvas, least: float, most: float, rng: Generator) -> int:
    return round(between(rng, least, most) * canvas.size[0] * canvas.size[1] / USUAL_AREA)


def _hatching(canvas: Canvas, rng: Generator) -> Array:
    y, x = np.indices(canvas.shape, np.float32)
    angle, spacing = rng.uniform(0, np.pi), rng.uniform(2, 4.5) * OVERSAMPLING
    inked: Array = (x * float(np.cos(angle)) + y * float(np.sin(angle))) % spacing < spacing * rng.uniform(0.2, 0.6)
    return inked


def _light(canvas: Canvas, rng: Generator) -> None:
    light = 1 + rng.uniform(0, 0.25) * paints.clouds(canvas.shape, between(rng, 60, 400), rng)
    canvas.pixels[:] = cv2.multiply(canvas.pixels, cv2.merge([light] * 3), dtype=cv2.CV_8U)
