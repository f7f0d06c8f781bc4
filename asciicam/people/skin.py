"""What a face's pixels tell that its landmarks do not. Contrasts are in shares of the skin's brightness."""

import math

import cv2
import numpy as np

from asciicam.arrays import Array
from asciicam.people import mesh

REDNESS_WEIGHT = 5
SHEEN = 0.35  # by which a finger may be lighter than its neighbours
DEEPEST_SHADOW = 0.55
DARKNESS_WEIGHT = 0.2
BLACK_LEVEL = 8  # added to the skin's brightness, so that noise in the dark is no contrast


class Skin:
    """An upright face's pixels, sampled about its landmarks."""

    def __init__(self, pixels: Array, points: Array) -> None:
        self._points = points
        self._down = np.array([0, math.dist(*points[mesh.EYE_CORNERS])])  # one unit of length
        self._sharp = cv2.cvtColor(pixels, cv2.COLOR_RGB2YCrCb)
        self._soft = cv2.GaussianBlur(self._sharp, (5, 5), 1)
        levels = np.sort(self._at(points[mesh.BARE_SKIN]))
        self.highlights = float(levels[-2])
        self._level = float(levels[len(levels) // 2]) + BLACK_LEVEL

    def contrast_of_eyes(self) -> float:
        """An eye, open or shut, is darker than the lid above it. A hand or dark glasses are alike all over."""
        upper, lower = (self._points[list(lids)][:, 2:-2] for lids in (mesh.UPPER_LIDS, mesh.LOWER_LIDS))
        eyes = self._at(np.hstack([upper, (upper + lower) / 2]))
        around = self._at(np.hstack([upper - 0.07 * self._down, lower + 0.07 * self._down]))
        return float((around.mean(axis=1) - eyes.min(axis=1)).max()) / self._level

    def contrast_of_irises(self) -> float:
        """An open eye is darkest under its upper lid, and a shut one along the lower, where its lashes lie."""
        upper, lower = (self._points[list(lids)][:, 2:-2] for lids in (mesh.UPPER_LIDS, mesh.LOWER_LIDS))
        irises = self._at(upper + (lower - upper) / 4).min(axis=1)
        return float((self._at(lower).mean(axis=1) - irises).mean()) / self._level

    def contrast_of_mouth(self) -> float:
        """Lips are redder than the skin about them, with a dark line between them that ends in both corners."""
        upper, lower = self._points[mesh.UPPER_LIP[2:-2]], self._points[mesh.LOWER_LIP[2:-2]]
        above, below = upper - 0.14 * self._down, lower + 0.19 * self._down
        between = [upper - 0.02 * self._down, upper, (upper + lower) / 2, lower, lower + 0.02 * self._down]
        skin_above, skin_below, *lips = self._at(np.array([above, below, *between]))
        line = np.sort(np.minimum(skin_above, skin_below) - np.min(lips, axis=0))[2]

        corners = self._points[mesh.MOUTH_CORNERS]
        outwards = corners - corners[::-1]
        beside, inside = self._at(np.array([corners + 0.16 * outwards, corners - 0.06 * outwards]))

        reds = self._at(np.array([above, below, upper - 0.03 * self._down, lower + 0.04 * self._down]), channel=1)
        redness = reds[2:].mean() - reds[:2].mean()
        on_skin = float(line + (beside - inside).min() + REDNESS_WEIGHT * redness) / self._level
        # In a dark beard it is the other way about.
        in_beard = float(np.median(np.max(lips, axis=0) - np.maximum(skin_above, skin_below))) / self._level
        return max(on_skin, in_beard - SHEEN)

    def bar_across_nose(self) -> float:
        """The sharpest level edge between the eyes."""
        downwards = np.outer(np.linspace(-0.1, 0.12, 16), self._down)
        sideways = np.outer(np.linspace(-0.05, 0.05, 5), self._down[::-1])
        profile = self._at(self._points[mesh.BRIDGE] + downwards + sideways[:, None]).mean(axis=0)
        return float(np.abs(np.diff(profile, 2)).max()) / self._level

    def signs_of_beard(self) -> float:
        """A chin that is rougher than bare skin, or darker than any shadow would make it."""
        roughness = cv2.blur(cv2.extractChannel(cv2.absdiff(self._sharp, self._soft), 0).astype(np.float32), (7, 7))
        chin, bare = (np.median(_sampled(roughness, self._points[part])) for part in (mesh.BEARD, mesh.BARE_SKIN))
        darkness = 1 - float(np.median(self._at(self._points[mesh.BEARD]))) / self._level
        return float(chin - bare) / self._level + DARKNESS_WEIGHT * max(0, darkness - DEEPEST_SHADOW)

    def _at(self, points: Array, channel: int = 0) -> Array:
        return _sampled(self._soft, points)[..., channel].astype(np.float32)


def _sampled(picture: Array, points: Array) -> Array:
    across, down = points.reshape(-1, 2).T.astype(np.float32)
    values = cv2.remap(picture, across[None], down[None], cv2.INTER_LINEAR)
    shaped: Array = values.reshape(*points.shape[:-1], *picture.shape[2:])
    return shaped
