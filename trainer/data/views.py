"""Random views of outlined pictures, as different cameras would see them."""

from collections import defaultdict
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from asciicam.arrays import Array
from trainer.data.outlined import SCENES, Outlined
from trainer.data.scenes.figures import between, outline
from trainer.data.scenes.paints import LUMA, clouds

SIDE = 160  # pixels
SCENE_SHARE = 0.32
FACE_SHARE = 0.19
COLLAGE_SHARE = 0.15  # of the other photos
PHOTO_ZOOM = (0.42, 1.4)
SCENE_ZOOM = (0.94, 1.06)  # a stroke's width decides whether it is one line or two, so it must not change much
FACE_HEIGHT = (28, 220)  # pixels
TWIN_NOISE = (3, 9)  # levels of deviation
SCENE_WEIGHT = 1.5  # their lines are exact
FACE_WEIGHT = 4  # without it, small faces lose their eyes
# Pixels. A line that is slightly off is nearly right, the more so where the labels are not exact.
SCENE_BLUR = 0.7
PHOTO_BLUR = 0.9
LINE_GAIN = 1.25  # a slanted line has fewer pixels for its length, and should still count in full
CROWD_SIDE = 21  # pixels
UNCROWDED = 0.28  # of such a square that lines may cover: about two crossing it

# Drawing fresh noise for each view would cost as much as the rest of it.
_NOISE = np.random.default_rng(0).standard_normal((2 * SIDE, 2 * SIDE, 3), np.float32)
_GRAINS = [_NOISE, 2.5 * cv2.GaussianBlur(_NOISE, (0, 0), 0.8)]


class View(NamedTuple):
    pixels: Array  # uint8 RGB
    lines: Array  # from 0 to 1
    weights: Array  # of each pixel in the loss


class Sampler:
    """Mixes scenes, faces and photos. A small folder of photos comes up more often than its size would have it."""

    def __init__(self, pictures: list[Outlined]) -> None:
        by_collection = defaultdict(list)
        for picture in pictures:
            by_collection[picture.collection].append(picture)
        self._scenes = by_collection.pop(SCENES, [])
        self._folders = list(by_collection.values())
        self._faces = [(picture, face) for picture in pictures for face in picture.faces]
        shares = np.sqrt([len(folder) for folder in self._folders])
        self._folder_shares = shares / shares.sum()

    def view(self, place: float, rng: Generator) -> View:
        """`place`, from 0 to 1, chooses the kind of picture, so that every batch can have the same mix."""
        if self._scenes and (place < SCENE_SHARE or not self._folders):
            scene = self._scenes[rng.integers(len(self._scenes))]
            view = _anywhere_in(scene, between(rng, *SCENE_ZOOM), rng)
            return view if rng.random() < 0.4 else _filmed(view, rng)
        if self._faces and place > 1 - FACE_SHARE:
            photo, (x, y, width, height) = self._faces[rng.integers(len(self._faces))]
            zoom = min(between(rng, *FACE_HEIGHT) / height, PHOTO_ZOOM[1] * 1.3)
            centre = np.array([x + width / 2, y + height / 2]) + rng.uniform(-0.3, 0.3, 2) * SIDE / zoom
            view = _cut(photo, centre, zoom, rng)
        else:
            view = self._photo(rng)
            if rng.random() < COLLAGE_SHARE:
                view = _collage(view, self._photo(rng), rng)
        return _filmed(_decluttered(view), rng)

    def _photo(self, rng: Generator) -> View:
        folder = self._folders[rng.choice(len(self._folders), p=self._folder_shares)]
        return _anywhere_in(folder[rng.integers(len(folder))], between(rng, *PHOTO_ZOOM), rng)


def _anywhere_in(picture: Outlined, zoom: float, rng: Generator) -> View:
    size = np.array(picture.pixels.shape[1::-1])
    play = np.maximum(0, size - 0.9 * SIDE / zoom)
    return _cut(picture, size / 2 + rng.uniform(-0.5, 0.5, 2) * play, zoom, rng)


def _cut(picture: Outlined, centre: Array, zoom: float, rng: Generator) -> View:
    """Around that point, a little turned, and mirrored half the time."""
    angle = rng.choice([0, 5, 15]) * rng.normal()
    reach = 0.75 * SIDE / zoom
    size = np.array(picture.pixels.shape[1::-1])
    centre = centre.clip(0, size)
    left, top = np.maximum(0, centre - reach).astype(int)
    part = picture.pixels[top : int(centre[1] + reach), left : int(centre[0] + reach)]
    transform: Array = cv2.getRotationMatrix2D((centre[0] - left, centre[1] - top), angle, zoom)
    transform[:, 2] += SIDE / 2 - (centre - (left, top))
    if rng.random() < 0.5:
        transform[0] = (0, 0, SIDE - 1) - transform[0]

    def warped(plane: Array) -> Array:
        return cv2.warpAffine(plane, transform, (SIDE, SIDE), borderMode=cv2.BORDER_REFLECT_101)

    pixels = cv2.cvtColor(part, cv2.COLOR_RGBA2RGB)
    if zoom < 0.7:
        pixels = cv2.GaussianBlur(pixels, (3, 3), 0.35 / zoom)  # against aliasing
    blur = (SCENE_BLUR if picture.collection == SCENES else PHOTO_BLUR) / zoom
    lines = warped(cv2.GaussianBlur(cv2.extractChannel(part, 3).astype(np.float32), (0, 0), blur))
    lines = np.minimum(1, lines * np.float32(LINE_GAIN * blur * np.sqrt(2 * np.pi) / 255))

    weights = np.full((SIDE, SIDE), SCENE_WEIGHT if picture.collection == SCENES else 1, np.float32)
    for x, y, width, height in picture.faces:
        middle = transform @ (x + width / 2 - left, y + height / 2 - top, 1)
        cv2.ellipse(weights, (tuple(middle), (0.9 * width * zoom, 0.9 * height * zoom), 0), (FACE_WEIGHT,), -1)
    return View(warped(pixels), lines, weights)


def _collage(ground: View, piece: View, rng: Generator) -> View:
    """A shape cut from one photo and laid on another: real textures that meet at a known line."""
    points = outline((SIDE, SIDE), between(rng, 30, 90), rng, roughness=rng.random() / 2)
    inside = cv2.fillPoly(np.zeros((SIDE, SIDE), np.uint8), [points.round().astype(np.int32)], (1,)).astype(np.float32)
    cover = cv2.GaussianBlur(inside, (0, 0), between(rng, 0.5, 1.5))
    soft = cv2.GaussianBlur(inside, (0, 0), PHOTO_BLUR)
    border = 4 * soft * (1 - soft)
    return View(
        cv2.blendLinear(piece.pixels, ground.pixels, cover, 1 - cover),
        np.maximum(border, np.where(inside, piece.lines, ground.lines)),
        np.where(inside, piece.weights, ground.weights),
    )


def _decluttered(view: View) -> View:
    """Text cannot show lines that crowd each other, so outside faces they count for less."""
    crowding = cv2.blur(view.lines, (CROWD_SIDE, CROWD_SIDE))
    worth = np.clip(UNCROWDED / (crowding + 1e-3), 0.5, 1)
    return view._replace(lines=np.where(view.weights > 1, view.lines, view.lines * worth))


def _filmed(view: View, rng: Generator) -> View:
    pixels = cv2.transform(view.pixels, _colour_cast(rng))
    levels = np.linspace(0, 1, 256) ** between(rng, 0.6, 1.8)
    haze = 90 * rng.random() ** 4
    exposure = between(rng, 0.3, 1.25) if rng.random() < 0.4 else 1
    pixels = cv2.LUT(pixels, (exposure * (haze + (255 - haze) * levels)).clip(0, 255).astype(np.uint8))
    if rng.random() < 0.25:
        light = np.exp(0.35 * clouds((SIDE, SIDE), SIDE / 1.5, rng) - 0.15)
        pixels = cv2.multiply(pixels, cv2.merge([light] * 3), dtype=cv2.CV_8U)
    if rng.random() < 0.25:
        pixels = cv2.GaussianBlur(pixels, (0, 0), between(rng, 0.4, 1.7))
    if rng.random() < 0.5:
        pixels = _grainy(pixels, between(rng, 1.5, 18), rng)
    if rng.random() < 0.12:
        compressed = cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(25, 80))])[1]
        pixels = np.asarray(cv2.imdecode(compressed, cv2.IMREAD_COLOR))
    return view._replace(pixels=pixels)


def with_noise(view: View, rng: Generator) -> View:
    """As an indoor camera's next frame might be."""
    return view._replace(pixels=_grainy(view.pixels, rng.uniform(*TWIN_NOISE), rng))


def _grainy(pixels: Array, deviation: float, rng: Generator) -> Array:
    x, y = rng.integers(SIDE, size=2)
    grain = _GRAINS[rng.integers(len(_GRAINS))][y : y + SIDE, x : x + SIDE]
    return cv2.addWeighted(pixels, 1, grain, deviation, 0, dtype=cv2.CV_8U)


def _colour_cast(rng: Generator) -> Array:
    """A matrix for RGB. Some views are grey, and some have their channels swapped, so that no hue is a line's own."""
    grey = np.tile(LUMA, (3, 1))
    saturation = 0 if rng.random() < 0.1 else between(rng, 0.45, 1.5)
    cast: Array = (grey + saturation * (np.eye(3) - grey)) * (1 + saturation * rng.normal(0, 0.06, (3, 1)))
    return cast[:, rng.permutation(3)] if rng.random() < 0.12 else cast
