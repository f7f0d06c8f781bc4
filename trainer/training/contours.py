"""How well a finder's lines match the known ones."""

from collections import defaultdict

import cv2
import numpy as np

from asciicam.arrays import Array
from asciicam.inference.devices import Session
from asciicam.render.networks import finder
from asciicam.render.styles.thinning import thin
from trainer.data.outlined import SCENES, Outlined

REACH = 2  # pixels between a found line and a known one that it may stand for
THRESHOLD = finder.EVEN_ODDS - finder.LEVELS_PER_LOGIT // 2  # about where the viewer draws
SURE = 100  # a known line is at least this bright


def strength_of(pixels: Array, session: Session) -> Array:
    """For RGB of any size."""
    return finder.strength(session, *finder.planes(pixels))


def f_scores(session: Session, pictures: list[Outlined]) -> dict[str, float]:
    """On scenes and on photos, as far as there are any."""
    counts: dict[str, Array] = defaultdict(lambda: np.zeros(4))
    for picture in pictures:
        found = thin(strength_of(picture.pixels[..., :3].copy(), session), THRESHOLD, THRESHOLD)
        kind = "scenes" if picture.collection == SCENES else "photos"
        counts[kind] += matches(found > 0, picture.pixels[None, ..., 3] > SURE, REACH)
    return {kind: f_score(counts[kind]) for kind in sorted(counts)}


def matches(found: Array, known: Array, reach: float) -> Array:
    """Found pixels near any known line, all found, known pixels near a found line, and all known.

    `known` has a plane for each person who drew the lines.
    """

    def near(lines: Array) -> Array:
        return cv2.distanceTransform((~lines).view(np.uint8), cv2.DIST_L2, 5) <= reach

    return np.array([(found & near(known.max(axis=0))).sum(), found.sum(), (known & near(found)).sum(), known.sum()])


def f_score(counts: Array) -> float:
    """The harmonic mean of precision and recall, from `matches` summed over pictures."""
    precision, recall = counts[::2] / np.maximum(counts[1::2], 1)
    return float(2 * precision * recall / max(precision + recall, 1e-9))
