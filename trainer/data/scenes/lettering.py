"""Scenes with words: signs, logos, captions and screens."""

import string

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont

from asciicam.arrays import Array
from trainer.data import fonts
from trainer.data.scenes import artwork, figures, paints
from trainer.data.scenes.canvas import CENTRE_LINE, OVERSAMPLING, Canvas
from trainer.data.scenes.figures import between

PROPORTIONAL = "DejaVuSans DejaVuSans-Bold DejaVuSans-BoldOblique DejaVuSerif DejaVuSerif-Bold STIXGeneralBol cmss10"
FACES = [fonts.PACKAGED / f"{name}.ttf" for name in PROPORTIONAL.split()] * 2 + fonts.MONOSPACE
SMALLEST_LETTERS = 13  # pixels; a word in smaller ones cannot be read in text, and becomes a single line


def sign(canvas: Canvas, rng: Generator) -> None:
    """Large words, on a plain ground, on a badge or over a picture."""
    plain = rng.random() < 0.35  # black and white, as most lettering is
    ground = np.full(3, rng.choice([0, 255]), np.uint8) if plain else paints.colour(rng)
    canvas.pixels[:] = ground
    busy = not plain and rng.random() < 0.35
    if busy:
        artwork.textured_shapes(canvas, rng)
    top = rng.uniform(-10, 50)
    while top < canvas.size[1]:
        height = between(rng, 20, 110)
        if not plain and rng.random() < 0.3:
            ground = paints.colour(rng)
            badge = figures.box(rng.uniform(-60, 40), top - 6, canvas.size[0] * rng.uniform(0.8, 1.5), height * 1.3 + 8)
            canvas.fill(canvas.polygon(badge), ground)
        elif busy:
            ground = canvas.pixels[max(0, round(top * OVERSAMPLING) - 1) :][:40].mean(axis=(0, 1))
        words = _words(canvas, (rng.uniform(-20, canvas.size[0] / 6), top), height, rng)
        if rng.random() < 0.2:
            turn = cv2.getRotationMatrix2D((canvas.shape[1] / 2, top * OVERSAMPLING), rng.normal(0, 8), 1)
            words = cv2.warpAffine(words, turn, canvas.shape[::-1], flags=cv2.INTER_NEAREST)
        canvas.stamp(words, 255 - ground if plain else paints.colour_against(ground, rng))
        top += height * rng.uniform(1.1, 1.5)


def screen(canvas: Canvas, rng: Generator) -> None:
    """Overlapping windows with rules, icons and rows of text."""
    canvas.pixels[:] = paints.gradient(canvas.shape, rng)
    for _ in range(rng.integers(1, 5)):
        left, top = rng.uniform(-0.2, 0.7, 2) * canvas.size
        width, height = rng.uniform(0.3, 1, 2) * canvas.size
        frame = figures.box(left, top, width, height)
        ground = paints.colour(rng)
        ink = paints.colour_against(ground, rng)
        window = canvas.polygon(frame)
        canvas.fill(window, ground)
        if rng.random() < 0.5:
            canvas.stroke(frame, ink, rng.uniform(0.8, 3))
        row = between(rng, 6, 26)
        for y in np.arange(top + 8, top + height - row, row * rng.uniform(1.4, 3)):
            _screen_row(canvas, window, figures.box(left + 8, y, width - 16, row), ink, rng)


def _screen_row(canvas: Canvas, window: Array, box: Array, ink: Array, rng: Generator) -> None:
    (left, top), (right, bottom) = box[0], box[2]
    height = bottom - top
    kind = rng.choice(["rule", "icons", "text", "text", "text"])
    if kind == "rule":
        canvas.stroke(box[:2], ink, rng.uniform(0.8, 2))
    elif kind == "icons":
        for x in np.arange(left, right - height, 2 * height + 6):
            canvas.fill(canvas.polygon(figures.box(x, top, height + 2, height + 2)), paints.colour(rng))
    elif height >= SMALLEST_LETTERS:
        canvas.stamp(_words(canvas, (left, top), height, rng) & window, ink)
    else:
        words = _words(canvas, (left, top), height, rng) & window
        canvas.smudge(words, ink)
        middle = round((top + 0.6 * height) * OVERSAMPLING)
        if 0 <= middle < canvas.shape[0]:
            inked: Array = words.max(axis=0, keepdims=True)
            run = cv2.morphologyEx(inked, cv2.MORPH_CLOSE, np.ones((1, 7), np.uint8))[0]
            canvas.lines[middle, run > 0] = CENTRE_LINE


def _words(canvas: Canvas, corner: tuple[float, float], height: float, rng: Generator) -> Array:
    """A mask of a few random words."""
    letters = [string.ascii_uppercase, string.ascii_lowercase, string.ascii_letters + string.digits][rng.integers(3)]
    text = " ".join("".join(rng.choice(list(letters), rng.integers(2, 8))) for _ in range(rng.integers(2, 6)))
    face = ImageFont.truetype(FACES[rng.integers(len(FACES))], height * OVERSAMPLING)
    mask = Image.new("L", canvas.shape[::-1])
    place = (corner[0] * OVERSAMPLING, corner[1] * OVERSAMPLING)
    ImageDraw.Draw(mask).text(place, text, 255, face, stroke_width=float(rng.choice([0, 0, height / 25])))
    inked: Array = (np.asarray(mask) > 127).view(np.uint8)
    return inked
