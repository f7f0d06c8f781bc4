"""From each frame of a video to the people in it."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from asciicam.arrays import Array, Size
from asciicam.image import WHOLE, Image, Window
from asciicam.people.expression import Face
from asciicam.people.faces import FaceTracker
from asciicam.people.nets import MASK_SIZE, Nets
from asciicam.people.silhouette import Silhouette

# Exposure goes by the highlights, which skin of every tone has in good light, so no clear face is brightened.
CLEAR_HIGHLIGHTS = 160
MOST_GAIN = 6  # in the shadows
GAIN_SLACK = 0.3  # as a logarithm, by which the gain may be off before it is followed
GAIN_SECONDS = 0.5

# Where a wearer's chest is, in heights of their face from its middle.
CHEST_HALF_WIDTH = 0.6
CHEST_TOP, CHEST_BOTTOM = 1, 3.5

EDGE_BLUR = 3, 3  # pixels of the mask, which round its steps off
EDGE_STEEPNESS = 4


class People(NamedTuple):
    faces: list[Face]  # the same list for as long as none changes
    gain: float = 1.0  # that the shadows need, for those to be clear
    mask: Array | None = None  # 255 for people; None if there are none, or it was not asked for
    area: Window = WHOLE  # that the mask covers

    def opacity(self, window: Window, size: Size) -> Array:
        """Of that part of the picture."""
        if self.mask is None:
            return np.zeros(size[::-1], np.uint8)
        corner, far_corner = self.area.corners()
        start, stop = (window.corners() - corner) / (far_corner - corner) * MASK_SIZE
        step = (stop - start) / size
        to_mask = np.column_stack([np.diag(step), start + step / 2 - 0.5])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        soft = cv2.warpAffine(
            cv2.blur(self.mask, EDGE_BLUR), to_mask, size, flags=flags, borderMode=cv2.BORDER_REPLICATE
        )
        return cv2.addWeighted(soft, EDGE_STEEPNESS, soft, 0, 128 * (1 - EDGE_STEEPNESS))


NOBODY = People([])


class Watcher:
    """For one run of frames of one size, and one thread at a time."""

    def __init__(self, nets: Nets, area: Window) -> None:
        """It looks only within `area`."""
        self._area = area
        self._tracker = FaceTracker(nets)
        self._nets = nets
        self._silhouette: Silhouette | None = None
        self._faces: list[Face] = []
        self._log_gain: float | None = None
        self._adjusting = False

    def watch(self, image: Image, seconds: float, outline: bool) -> People:
        """`seconds` have passed since the last frame. The mask is made only for an `outline`."""
        faces = _not_printed(self._tracker.faces(image, self._area, seconds))
        if list(map(id, faces)) != list(map(id, self._faces)):
            self._faces = faces
        people = People(self._faces, self._gain(seconds), None, self._area)
        if not outline:
            self._silhouette = None
            return people
        self._silhouette = self._silhouette or Silhouette(self._nets)
        corner, far_corner = self._area.corners(image.size)
        scale = MASK_SIZE / (far_corner - corner)
        to_mask = np.column_stack([np.diag(scale), -corner * scale])
        self._silhouette.update(image.rgb(MASK_SIZE, self._area), faces, to_mask, seconds)
        return people._replace(mask=self._silhouette.mask)

    def _gain(self, seconds: float) -> float:
        """It rests until it is well off, and then glides. With nobody there it stays, or a lost face would flash."""
        if not self._faces:
            return math.exp(self._log_gain or 0)
        level = np.clip(np.mean([face.highlights for face in self._faces]), 1, CLEAR_HIGHLIGHTS)
        odds = CLEAR_HIGHLIGHTS / (255 - CLEAR_HIGHLIGHTS) * (255 - level) / level
        wanted = math.log(min(odds, MOST_GAIN))
        if self._log_gain is None:
            self._log_gain = wanted
        self._adjusting = abs(wanted - self._log_gain) > (GAIN_SLACK / 4 if self._adjusting else GAIN_SLACK)
        if self._adjusting:
            self._log_gain += (wanted - self._log_gain) * (1 - math.exp(-seconds / GAIN_SECONDS))
        return math.exp(self._log_gain)


def _not_printed(faces: list[Face]) -> list[Face]:
    """A face on a shirt lies right under its wearer's chin, where a child's would be smaller."""

    def is_on_chest(face: Face, wearer: Face) -> bool:
        across, down = (face.bounds.mean(axis=0) - wearer.bounds.mean(axis=0)) / wearer.height
        return bool(abs(across) < CHEST_HALF_WIDTH and CHEST_TOP < down < CHEST_BOTTOM and face.height > wearer.height)

    return [face for face in faces if not any(is_on_chest(face, wearer) for wearer in faces)]
