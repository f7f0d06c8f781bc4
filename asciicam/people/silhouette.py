"""Which pixels are people's. Users trust it to hide their room, so whatever is in doubt is left out."""

from collections.abc import Sequence

import cv2
import numpy as np

from asciicam.arrays import Array
from asciicam.people import pace
from asciicam.people.expression import Face
from asciicam.people.nets import MASK_SIZE, Nets

# The network's likelihoods. A pixel joins a person at the first, and stays until it falls below the second.
JOINS = 0.7
STAYS = 0.45
SURE = 0.9
SURE_SHARE = 0.7  # of a patch that has no face
LEEWAY = 5  # pixels, by which an outline may grow on the first view alone
LEAST_GROWTH = 120
REFUSAL_SECONDS = 0.3  # for which it is not asked about the same ground again
SQUEEZE = 1.2, 1.6  # of the second, at least and at most

# Pictures are compared at a quarter of the mask's size, which averages their noise away.
SMALL = MASK_SIZE[0] // 4, MASK_SIZE[1] // 4
CUT = 0.5  # of a picture has changed, however slightly
UNLIKE_ROOM = 20  # levels
NEIGHBOURS = np.ones((3, 3), np.uint8)

# A patch that has no face is a person's if it is one of these.
HAND_REACH = 2.5  # heights of a face that it is near
LEAST_LEFT = 0.5  # of someone who has turned away, beside their area when last their face was seen
NEWCOMER = 0.6  # of it is unlike the empty room
LEAST_AREA = 40  # pixels
CAMERA_MOVED = 0.15  # of the room is unlike itself, so what was known of it is forgotten


class Silhouette:
    def __init__(self, nets: Nets) -> None:
        self.mask = np.zeros(MASK_SIZE[::-1], np.uint8)  # 255 for people; replaced, and never written to
        self._nets = nets
        self._small: Array | None = None  # the picture that the mask is of
        self._waited = 0.0  # seconds since then
        self._face_count = 0
        self._likely = np.zeros(MASK_SIZE[::-1], bool)
        self._confirmed = np.zeros(MASK_SIZE[::-1], bool)  # by both views
        self._refused = np.zeros(MASK_SIZE[::-1], bool)  # by the second
        self._since_refusal = 0.0
        self._inside = np.zeros(SMALL[::-1], bool)  # well within the mask
        self._area_with_face = np.inf
        self._room = np.zeros((*SMALL[::-1], 3), np.uint8)  # as last seen with nobody before it
        self._room_known = np.zeros(SMALL[::-1], bool)

    def update(self, picture: Array, faces: Sequence[Face], to_mask: Array, seconds: float) -> None:
        """`picture` is RGB of the mask's size, and `to_mask` the affine map to it from the faces' points."""
        small = cv2.resize(picture, SMALL, interpolation=cv2.INTER_AREA)
        change = np.full(SMALL[::-1], 255, np.uint8) if self._small is None else _differences(small, self._small)
        self._waited += seconds
        self._since_refusal += seconds
        # Someone who sits and talks keeps their outline.
        at_stake = int(change.max(where=~self._inside, initial=0))
        moved = change > pace.NOISE
        is_another_scene = len(faces) != self._face_count or moved.mean() > CUT
        if not (is_another_scene or pace.is_due(at_stake, self._waited)):
            return
        self._waited = 0
        self._small = small
        self._face_count = len(faces)
        likelihood = self._nets.segment(picture)
        # Where nothing has moved, the network's own wavering must not move the edge.
        still = ~_enlarged(cv2.dilate(moved.view(np.uint8), NEIGHBOURS).view(bool))
        joins = likelihood > np.where(still, np.float32(SURE), np.float32(JOINS))
        self._likely = joins | (self._likely & (likelihood > STAYS))
        boxes = [cv2.transform(face.bounds[None], to_mask)[0] for face in faces]
        self._confirm(picture, still, boxes, stretch=to_mask[0, 0] / to_mask[1, 1])
        unlike_room = self._compare_with_room(small, self._likely)
        self.mask = self._people(likelihood, unlike_room, boxes)
        self._inside = cv2.erode(cv2.resize(self.mask, SMALL, interpolation=cv2.INTER_AREA), NEIGHBOURS) == 255

    def _confirm(self, picture: Array, still: Array, faces: list[Array], stretch: float) -> None:
        """The network can take a wall for a sleeve, but seldom in two views. So new ground needs a second opinion."""
        beneath_faces = np.zeros(MASK_SIZE[::-1], np.uint8)
        for (left, top), (right, _) in faces:
            cv2.rectangle(beneath_faces, (round(left), round(top)), (round(right), MASK_SIZE[1]), (1,), cv2.FILLED)
        if self._since_refusal < REFUSAL_SECONDS:
            self._likely &= ~self._refused | beneath_faces.view(bool)
        in_doubt = self._likely & ~beneath_faces.view(bool)
        new = in_doubt & ~cv2.dilate(self._confirmed.view(np.uint8), NEIGHBOURS, iterations=LEEWAY).view(bool)
        if np.count_nonzero(new) < LEAST_GROWTH:
            self._confirmed &= self._likely
            return
        opinion = self._second_opinion(picture, stretch)
        self._refused = in_doubt & (new | ~still) & (opinion < STAYS)
        self._since_refusal = 0
        self._likely &= ~(self._refused | (new & (opinion < SURE)))
        self._confirmed = self._likely & (self._confirmed | (opinion > SURE))

    def _second_opinion(self, picture: Array, stretch: float) -> Array:
        """Of the picture squeezed, to about its true proportions, between its own reflections."""
        width = round(MASK_SIZE[0] / np.clip(stretch, *SQUEEZE))
        left = (MASK_SIZE[0] - width) // 2
        view = cv2.resize(picture, (width, MASK_SIZE[1]))
        view = cv2.copyMakeBorder(view, 0, 0, left, MASK_SIZE[0] - width - left, cv2.BORDER_REFLECT)
        return cv2.resize(self._nets.segment(view)[:, left : left + width], MASK_SIZE)

    def _compare_with_room(self, small: Array, likely: Array) -> Array:
        """Which of the mask's pixels are known to differ from the empty room. Learns the rest of that."""
        near_someone = cv2.resize(likely.view(np.uint8) * np.uint8(255), SMALL, interpolation=cv2.INTER_AREA)
        empty = cv2.dilate(near_someone, NEIGHBOURS, iterations=2) == 0
        unlike = (_differences(small, self._room) > UNLIKE_ROOM) & self._room_known
        if np.count_nonzero(unlike & empty) > CAMERA_MOVED * np.count_nonzero(self._room_known & empty):
            self._room_known[:] = False
            unlike[:] = False
        self._room[empty] = small[empty]
        self._room_known |= empty
        return _enlarged(unlike)

    def _people(self, likelihood: Array, unlike_room: Array, faces: list[Array]) -> Array:
        """The patches that are vouched for. Each face is its top left and bottom right."""
        count, labels, stats, _ = cv2.connectedComponentsWithStats(self._likely.view(np.uint8))
        height, width = labels.shape
        middles = [np.clip(face.mean(axis=0), 0, (width - 1, height - 1)).astype(int) for face in faces]
        with_face = {int(labels[y, x]) for x, y in middles} - {0}
        if with_face:
            self._area_with_face = min(stats[label, cv2.CC_STAT_AREA] for label in with_face)
        kept = np.zeros(count, np.uint8)
        kept[list(with_face)] = 255
        for label in set(np.flatnonzero(stats[:, cv2.CC_STAT_AREA] >= LEAST_AREA).tolist()) - with_face - {0}:
            patch = labels == label
            if np.mean(likelihood[patch] > SURE) < SURE_SHARE:
                continue
            is_hand = bool(with_face) and any(_is_within_reach(stats[label], face) for face in faces)
            is_large = stats[label, cv2.CC_STAT_AREA] > LEAST_LEFT * self._area_with_face
            has_turned = is_large and np.mean(self.mask[patch] > 0) > LEAST_LEFT
            kept[label] = 255 * (is_hand or has_turned or np.mean(unlike_room[patch]) > NEWCOMER)
        if not kept.any():
            self._area_with_face = np.inf
        parts: Array = kept.take(np.asarray(labels, np.int32))
        return parts


def _is_within_reach(stats: Array, face: Array) -> bool:
    """Of a patch that comes up from the bottom of the picture, as a hand does whose arm is out of it."""
    left, top, width, height = stats[:4]
    middle = np.array([left + width / 2, top + height / 2])
    is_near = np.linalg.norm(middle - face.mean(axis=0)) < HAND_REACH * (face[1, 1] - face[0, 1])
    return bool(is_near and top + height == MASK_SIZE[1])


def _differences(colours: Array, others: Array) -> Array:
    red, green, blue = cv2.split(cv2.absdiff(colours, others))
    return cv2.max(cv2.max(red, green), blue)


def _enlarged(small: Array) -> Array:
    return cv2.resize(small.view(np.uint8), MASK_SIZE, interpolation=cv2.INTER_NEAREST).view(bool)
