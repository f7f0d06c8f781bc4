"""Framing faces as a camera operator would: at rest while they keep their place, and gliding when they leave it."""

import math
from collections.abc import Sequence

import numpy as np

from asciicam.arrays import Array, Size
from asciicam.options import MAX_ZOOM
from asciicam.people.expression import Face
from asciicam.render.settings import Settings
from asciicam.render.viewport import Viewport

# The share of the box's height that a face takes, by the box's rows. A small grid needs all of them for the features.
FACE_SHARES = {12: 0.68, 22: 0.58, 60: 0.38}
# Around the faces, in the height of one: left, top, right and bottom. The second is the least that will do.
ROOM = np.array([(-0.35, -0.36), (0.35, 0.22)])
LEAST_ROOM = np.array([(-0.08, -0.16), (0.08, 0.06)])
BYSTANDER = 0.5  # a face smaller than this share of the largest is far behind, and is not framed

# How far off the view may be and still rest.
OFF_CENTRE = np.array([0.2, 0.1])  # shares of its width and height
OFF_SIZE = 0.16  # as a logarithm
ARRIVED = 0.04  # of those

# In seconds.
PATIENCE = 0.3  # before it sets off
PATIENCE_FOR_THE_MISSING = 3  # someone may only have looked away
EASING = 0.2
HURRIED_EASING = 0.07  # when a face is leaving the view


class Follower:
    """For one box and one size of picture. A pose is the view's centre in pixels, and the logarithm of its zoom."""

    def __init__(self, settings: Settings, picture: Size) -> None:
        self._settings = settings
        self._picture = picture
        self._pose: Array | None = None
        self._leading: Array | None = None  # between the pose and its target, while it glides: that eases it in and out
        self._framed = 0  # faces
        self._off_seconds = 0.0
        self._rest: tuple[Sequence[Face], Viewport, Viewport] | None = None  # the faces, the home and the view

    def follow(self, faces: Sequence[Face], home: Viewport, seconds: float) -> Viewport:
        """`home` is the view with nobody in it. The first frame is framed at once."""
        if self._rest and self._rest[0] is faces and self._rest[1] == home:
            return self._rest[2]
        viewport = self._moved(faces, home, seconds)
        is_at_rest = self._leading is None and not self._off_seconds
        self._rest = (faces, home, viewport) if is_at_rest else None
        return viewport

    def _moved(self, faces: Sequence[Face], home: Viewport, seconds: float) -> Viewport:
        largest = max((face.height for face in faces), default=0)
        faces = [face for face in faces if face.height > BYSTANDER * largest]
        target = self._pose_of(self._framing(faces, home) if faces else home)
        if self._pose is None:
            self._pose = target
            self._framed = len(faces)
        shown = self._window(self._viewport(self._pose, home))
        error = np.abs(target - self._pose) / (*(OFF_CENTRE * (shown[1] - shown[0])), OFF_SIZE)
        is_leaving = bool(faces) and not _contains(shown, _around(faces, LEAST_ROOM).clip(*self._area(home)))
        is_missing = len(faces) < self._framed
        is_off = is_missing or error.max() > (ARRIVED if is_leaving else 1)
        self._off_seconds = self._off_seconds + seconds if is_off else 0
        if is_missing and not is_leaving and self._off_seconds < PATIENCE_FOR_THE_MISSING:
            self._leading = None
        elif self._leading is not None or self._off_seconds > (0 if is_leaving else PATIENCE):
            self._glide(self._pose, target, 1 - math.exp(-seconds / (HURRIED_EASING if is_leaving else EASING)))
            self._framed = len(faces)
            if error.max() < (2 * ARRIVED if faces else ARRIVED):
                self._leading = None
                self._off_seconds = 0
        else:
            self._framed = len(faces)
        if self._leading is None and not self._framed:
            self._pose = target
            return home
        return self._viewport(self._pose, home)

    def _glide(self, pose: Array, target: Array, share: float) -> None:
        leading = pose if self._leading is None else self._leading
        self._leading = leading + share * (target - leading)
        self._pose = pose + share * (self._leading - pose)

    def _framing(self, faces: Sequence[Face], home: Viewport) -> Viewport:
        closest = home.changed(zoom=MAX_ZOOM).framing(self._settings, self._picture)
        box_rows = closest.grid[1]
        unzoomed = np.multiply(closest.pixels, MAX_ZOOM)  # the pixels that the box spans
        share = np.interp(box_rows, list(FACE_SHARES), list(FACE_SHARES.values()))
        roomy, tight = _around(faces, ROOM), _around(faces, LEAST_ROOM)
        zoom = min(share * unzoomed[1] / max(face.height for face in faces), *unzoomed / (roomy[1] - roomy[0]))
        corner, far_corner = self._area(home)
        filling = max(unzoomed / (far_corner - corner))
        zoom = max(zoom, min(filling, *unzoomed / (tight[1] - tight[0])))
        # With less than the room that they would like, the faces themselves must fit.
        slack = np.maximum(unzoomed / zoom - (tight[1] - tight[0]), 0) / 2
        centre = roomy.mean(axis=0).clip(tight.mean(axis=0) - slack, tight.mean(axis=0) + slack)
        return self._viewport(np.array([*centre, math.log(zoom)]), home)

    def _viewport(self, pose: Array, home: Viewport) -> Viewport:
        corner, far_corner = self._area(home)
        x, y = ((pose[:2] - corner) / (far_corner - corner)).clip(0, 1).tolist()
        return home.changed(zoom=min(max(math.exp(pose[2]), 1), MAX_ZOOM), centre=(1 - x if home.mirror else x, y))

    def _pose_of(self, viewport: Viewport) -> Array:
        """Of what it shows, which an edge of the picture may keep from its centre."""
        return np.array([*self._window(viewport).mean(axis=0), math.log(viewport.zoom)])

    def _window(self, viewport: Viewport) -> Array:
        return viewport.framing(self._settings, self._picture).window.corners(self._picture)

    def _area(self, home: Viewport) -> Array:
        return home.area(self._picture).corners(self._picture)


def _around(faces: Sequence[Face], room: Array) -> Array:
    """The top left and the bottom right."""
    boxes = np.array([face.bounds + room * face.height for face in faces])
    return np.array([boxes[:, 0].min(axis=0), boxes[:, 1].max(axis=0)])


def _contains(outer: Array, inner: Array) -> bool:
    return bool((outer[0] <= inner[0] + 1).all() and (outer[1] >= inner[1] - 1).all())
