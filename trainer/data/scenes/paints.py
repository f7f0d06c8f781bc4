"""Colours and textures. A texture has no lines, however busy it is."""

import cv2
import numpy as np
from numpy.random import Generator

from asciicam.arrays import Array
from trainer.data.scenes.figures import between

LUMA = np.array([0.299, 0.587, 0.114])
Shape = tuple[int, int]  # height, width


def colour(rng: Generator) -> Array:
    """Grey, muted or vivid."""
    vivid = rng.uniform(-40, 295, 3).clip(0, 255)
    grey = rng.uniform(-15, 270)
    mixed: Array = (grey + rng.choice([0, 0.4, 1]) * (vivid - grey)).clip(0, 255).astype(np.uint8)
    return mixed


def colour_near(other: Array, rng: Generator) -> Array:
    """A close colour, or another hue of the same brightness."""
    if rng.random() < 0.5:
        near = other + rng.choice([-1, 1]) * rng.uniform(14, 40) + rng.normal(0, 4, 3)
    else:
        hue = rng.uniform(0, 255, 3)
        near = hue + (other - hue) @ LUMA
    clipped: Array = near.clip(0, 255).astype(np.uint8)
    return clipped


def colour_against(ground: Array, rng: Generator) -> Array:
    """One that thin marks can be seen in."""
    while abs((ink := colour(rng)) @ LUMA - ground @ LUMA) < 50:
        pass
    return ink


def clouds(shape: Shape, grain: float, rng: Generator, stretch: float = 1) -> Array:
    """Smooth noise with a deviation of about 1, in blobs `grain` high and `stretch` times as wide."""
    coarse = rng.standard_normal((2 + int(shape[0] / grain), 2 + int(shape[1] / grain / stretch)), np.float32)
    return cv2.resize(coarse, shape[::-1], interpolation=cv2.INTER_CUBIC)


def gradient(shape: Shape, rng: Generator) -> Array:
    base = colour(rng)
    return _blend(base, (base + rng.normal(0, 30) + rng.normal(0, 15, 3)), 0.5 + 0.5 * clouds(shape, shape[0], rng))


def texture(shape: Shape, rng: Generator) -> Array:
    """uint8 RGB."""
    pattern = [_mottle, _mottle, _streaks, _streaks, _leaves, _leaves, _spots, _weave][rng.integers(8)](shape, rng)
    base = colour(rng).clip(30, 225)
    swing = between(rng, 10, 110) * (1 + rng.normal(0, 0.2, 3))
    return _blend(base - swing / 2, base + swing / 2, 0.5 + 0.4 * pattern)


def _blend(first: Array, second: Array, share: Array) -> Array:
    channels = [
        cv2.addWeighted(share, float(b) - float(a), share, 0, float(a), dtype=cv2.CV_8U)
        for a, b in zip(first, second, strict=True)
    ]
    return cv2.merge(channels)


def _mottle(shape: Shape, rng: Generator) -> Array:
    """Stone, bark and sand."""
    mottled: Array = np.sum([rng.uniform(0.2, 0.8) * clouds(shape, grain, rng) for grain in (3, 7, 18)], axis=0)
    return mottled


def _streaks(shape: Shape, rng: Generator) -> Array:
    """Fur, grass and ripples."""
    streaks = clouds(shape, between(rng, 2, 7), rng, stretch=between(rng, 2, 9))
    angle = rng.choice([0, 90, rng.uniform(0, 180)]) + rng.normal(0, 5)
    turn = cv2.getRotationMatrix2D((shape[1] / 2, shape[0] / 2), angle, 1)
    return cv2.warpAffine(streaks, turn, shape[::-1], borderMode=cv2.BORDER_REFLECT)


def _leaves(shape: Shape, rng: Generator) -> Array:
    """Foliage and gravel: small flat patches with sharp edges."""
    grain = between(rng, 5, 14)
    leaves = clouds(shape, 3 * grain, rng) / 2
    for _ in range(4):
        leaves[clouds(shape, grain, rng) > 0.7] = rng.normal()
    return leaves


def _spots(shape: Shape, rng: Generator) -> Array:
    spots: Array = (clouds(shape, between(rng, 4, 12), rng) > rng.uniform(0.3, 1.2)) * np.float32(rng.choice([-2, 2]))
    return spots


def _weave(shape: Shape, rng: Generator) -> Array:
    """Stripes and checks, too fine to draw."""
    y, x = np.indices(shape, np.float32) + 6 * clouds(shape, 90, rng)
    angle, period = rng.uniform(0, np.pi), rng.uniform(5, 14)
    cos, sin = float(np.cos(angle)) * 2 * np.pi / period, float(np.sin(angle)) * 2 * np.pi / period
    weave: Array = np.sin(x * cos + y * sin) + int(rng.integers(2)) * np.sin(y * cos - x * sin)
    return weave
