"""Finding faces, and following each from its own landmarks."""

import itertools
import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import cv2
import numpy as np

from asciicam.arrays import Array
from asciicam.image import Image, Window
from asciicam.people import mesh, pace
from asciicam.people.expression import Face, read_face, tilt
from asciicam.people.nets import DETECTOR_SIDE, LANDMARK_SIDE, Nets

MAX_FACES = 4
# Logits.
DETECTED = 0.0
BEGINS = 4.0  # of the landmark network, for a new face
GOES_ON = -1.0

# The detector misses a face two metres away in a whole frame, so squares of it are searched too.
TILE_SIDE = 0.6  # of the picture's shorter side
TILE_STEP = 0.6  # of a tile, at most
MAX_TILES_ALONG = 8
# For one search of them all.
SWEEP_SECONDS = 0.6
SWEEP_SECONDS_IN_COMPANY = 4

CONTEXT = 1.5  # times a face's size is what the landmark network is shown
HIGHLIGHTS = 190  # the level that a dim face is brought up to for it
MOST_GAIN = 4
# Shares of that square.
SLACK = 0.03  # by which a face may move before the square does
BACKLASH = 0.004  # by which a landmark may jitter unheeded
THUMBNAIL = 24, 24
THUMBNAIL_FACE = np.s_[7:17, 7:17]  # the part that is all face


class Square(NamedTuple):
    """A turned part of a picture, in the pixels that it is shown at."""

    centre: Array
    side: float
    angle: float = 0

    def to_picture(self, pixels: int) -> Array:
        """The affine map from its own pixels."""
        cos, sin = math.cos(self.angle), math.sin(self.angle)
        turn = np.array([(cos, -sin), (sin, cos)]) * self.side / pixels
        return np.column_stack([turn, self.centre - turn @ (pixels / 2, pixels / 2)])

    def is_near(self, other: Square) -> bool:
        moved = max(math.dist(self.centre, other.centre), abs(self.side - other.side))
        return moved < SLACK * self.side and abs(self.angle - other.angle) < 2 * SLACK


@dataclass(frozen=True)
class _Track:
    """A face, and where to look for it next."""

    square: Square
    face: Face | None = None
    thumbnail: Array | None = None  # of that square when the face was read
    waited: float = 0  # seconds since then


class FaceTracker:
    def __init__(self, nets: Nets) -> None:
        self._nets = nets
        self._tracks: list[_Track] = []
        self._searched = 0  # tiles, ever
        self._due = math.inf  # tiles that are to be searched

    def faces(self, image: Image, window: Window, seconds: float) -> list[Face]:
        """In that window. `seconds` have passed since the last frame."""
        area = window.corners(image.size)
        followed = [self._followed(track, image, area, seconds) for track in self._tracks]
        self._tracks = []
        for track in followed:
            if track and not self._is_known(track.square.centre):
                self._tracks.append(track)
        tiles = _tiles(area)
        self._due += len(tiles) * seconds / (SWEEP_SECONDS_IN_COMPANY if self._tracks else SWEEP_SECONDS)
        if len(self._tracks) < len(followed):  # perhaps by a cut
            self._due = math.inf
        self._due = min(self._due, len(tiles))
        while self._due >= 1:
            self._search(tiles[self._searched % len(tiles)], image, area)
            self._searched += 1
            self._due -= 1
        return [track.face for track in self._tracks if track.face]

    def _search(self, tile: Square, image: Image, area: Array) -> None:
        to_picture = tile.to_picture(1)
        tried: list[Square] = []
        for found in self._nets.detect(_cut(image, area, tile, DETECTOR_SIDE), DETECTED):
            square = Square(to_picture @ (*found.centre, 1), CONTEXT * found.side * tile.side, tilt(found.eyes))
            is_tried = any(math.dist(square.centre, other.centre) < other.side / 4 for other in tried)
            if is_tried or self._is_known(square.centre) or len(self._tracks) == MAX_FACES:
                continue
            tried.append(square)
            # The detector's box is rough, so the face is read again where its first landmarks lie.
            rough = self._followed(_Track(square), image, area, 0, GOES_ON)
            track = rough and self._followed(_Track(rough.square), image, area, 0, BEGINS)
            if track and not self._is_known(track.square.centre):
                self._tracks.append(track)

    def _is_known(self, centre: Array) -> bool:
        return any(math.dist(centre, track.square.centre) < track.square.side / 3 for track in self._tracks)

    def _followed(
        self, track: _Track, image: Image, area: Array, seconds: float, least: float = GOES_ON
    ) -> _Track | None:
        """None if it is lost."""
        pixels = _cut(image, area, track.square, LANDMARK_SIDE)
        thumbnail = _thumbnail(pixels)
        waited = track.waited + seconds
        if track.thumbnail is not None and not pace.is_due(int(cv2.absdiff(thumbnail, track.thumbnail).max()), waited):
            return replace(track, waited=min(waited, pace.LONGEST_WAIT))
        highlights = max(int(thumbnail[THUMBNAIL_FACE].max()), 1)
        gain = min(max(HIGHLIGHTS / highlights, 1), MOST_GAIN)
        logit, own_points = self._nets.landmarks(cv2.convertScaleAbs(pixels, alpha=gain))
        to_picture = track.square.to_picture(LANDMARK_SIDE)
        points = own_points[:, :2] @ to_picture[:, :2].T + to_picture[:, 2]
        square = _around(points)
        if logit < least or (square.centre < area[0]).any() or (square.centre > area[1]).any():
            return None
        if track.face:
            jitter = BACKLASH * square.side
            points -= np.clip(points - track.face.points, -jitter, jitter)
        face = read_face(points, own_points, pixels, track.face, waited)
        if square.is_near(track.square):
            return _Track(track.square, face, thumbnail)
        return _Track(square, face, _thumbnail(_cut(image, area, square, LANDMARK_SIDE)))


def _thumbnail(pixels: Array) -> Array:
    return cv2.resize(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), THUMBNAIL, interpolation=cv2.INTER_AREA)


def _around(points: Array) -> Square:
    """With the eyes level."""
    angle = tilt(points[mesh.EYE_CORNERS])
    turn = Square(np.zeros(2), 1, angle).to_picture(1)[:, :2]
    upright = points[mesh.OVAL] @ turn
    low, high = upright.min(axis=0), upright.max(axis=0)
    return Square(turn @ (low + high) / 2, CONTEXT * float((high - low).max()), angle)


def _tiles(area: Array) -> list[Square]:
    size = area[1] - area[0]
    side = TILE_SIDE * size.min()
    counts = np.minimum(np.ceil((size - side) / (TILE_STEP * side)).astype(int) + 1, MAX_TILES_ALONG)
    across, down = map(np.linspace, area[0] + side / 2, area[1] - side / 2, counts, strict=True)
    whole = Square(area.mean(axis=0), size.max())
    return [whole, *(Square(np.array([x, y]), side) for y, x in itertools.product(down, across))]


def _cut(image: Image, area: Array, square: Square, side: int) -> Array:
    """Its pixels, upright. What lies outside `area` is black."""
    to_picture = square.to_picture(side)
    corners = np.array([(0, 0, 1), (side, 0, 1), (0, side, 1), (side, side, 1)]) @ to_picture.T
    low = np.floor(np.maximum(corners.min(axis=0), area[0]))
    high = np.maximum(np.ceil(np.minimum(corners.max(axis=0), area[1])), low + 1)
    enlargement = min(side / square.side, image.resolution[0] / image.size[0])
    size = np.maximum(np.rint((high - low) * enlargement), 1)
    pixels = image.rgb((int(size[0]), int(size[1])), Window(*(np.array([low, high]) / image.size).ravel().tolist()))
    to_picture[:, 2] += to_picture[:, :2] @ (0.5, 0.5) - low  # OpenCV counts from the middle of a pixel
    to_pixels = to_picture * (size / (high - low))[:, None]
    to_pixels[:, 2] -= 0.5
    return cv2.warpAffine(pixels, to_pixels, (side, side), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
