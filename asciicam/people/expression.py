"""What a face is doing, and what it wears: from its landmarks, and from its pixels where those cannot tell.

The landmark network gives a mouth even to a hand, and knows nothing of glasses or beards.
"""

import math
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from asciicam.arrays import Array
from asciicam.people import mesh
from asciicam.people.skin import Skin


class Eyes(IntEnum):
    SHUT = 0
    NARROW = 1
    OPEN = 2
    WIDE = 3


class Brows(IntEnum):
    LOWERED = 0
    LEVEL = 1
    RAISED = 2


class Smile(IntEnum):
    NONE = 0
    SLIGHT = 1
    BROAD = 2


class Mouth(IntEnum):
    SHUT = 0
    PARTED = 1
    OPEN = 2
    WIDE_OPEN = 3


class Yaw(IntEnum):
    LEFT_PROFILE = 0
    AHEAD = 1  # or to the left
    RIGHT = 2
    RIGHT_PROFILE = 3


class Scale(NamedTuple):
    """Grades a measure. A grade stays until the measure is `slack` beyond it, so that none flickers."""

    steps: Sequence[float]
    slack: float

    def grade(self, measure: float, before: int | None) -> int:
        lowest, grade, highest = np.searchsorted(self.steps, measure + self.slack * np.array([-1, 0, 1])).tolist()
        return int(before if before is not None and lowest <= before <= highest else grade)


# Lengths are in the distance between the eyes' outer corners.
EYES = Scale([0.75, 0.86, 1.2], 0.02)  # times their usual opening
BROWS = Scale([-0.026, 0.024], 0.004)  # above their usual height
SMILE = Scale([0.45, 0.8], 0.06)
MOUTH = Scale([0.032, 0.1, 0.21], 0.008)
POUT = Scale([-0.505], 0.01)  # less the mouth's width
TILT = Scale([math.radians(11)], math.radians(2))
YAW = Scale([-0.55, 0.08, 0.55], 0.03)  # of the nose, to the picture's right
# A smile is a wide mouth with raised corners.
PLAIN_WIDTH, SMILING_WIDTH = 0.57, 0.72
PLAIN_LIFT, SMILING_LIFT = -0.02, 0.08
JAW_DROP = 0.25  # of a mouth's opening, by which its corners sink whatever it does
GRIMACE = 2.5  # a shut mouth that is wider than so many times its lift is only pressed
# What is usual for a face starts within these, and then follows it.
USUAL_EYES = 0.33, 0.42  # their height over their width, and something for a clear iris
USUAL_BROWS = 0.245, 0.285
HABIT_SECONDS = 10
# The landmarks close only half way in a blink, so the iris counts too.
IRIS_WEIGHT = 0.5
CLEAR_IRIS = 0.2

# Contrasts are in shares of the skin's brightness.
EYES_SEEN = Scale([0.04], 0.02)
MOUTH_SEEN = Scale([0.04], 0.025)
GLASSES = Scale([0.065], 0.02)
BEARD = Scale([0.018], 0.004)
WEARING_SECONDS = 0.5  # over which the signs of glasses and a beard are averaged


class Expression(NamedTuple):
    """Each is a grade on the scale of that name. A scale of one step gives 1 where it holds."""

    eyes: int
    brows: int
    smile: int
    mouth: int
    pout: int
    tilt: int
    yaw: int
    eyes_seen: int
    mouth_seen: int
    glasses: int
    beard: int


SCALES = EYES, BROWS, SMILE, MOUTH, POUT, TILT, YAW, EYES_SEEN, MOUTH_SEEN, GLASSES, BEARD


class Habits(NamedTuple):
    eyes: float
    brows: float
    glasses: float
    beard: float


class Face(NamedTuple):
    points: Array  # its landmarks, in pixels of the picture as shown: (468, 2)
    expression: Expression
    highlights: float  # the level of its lighter parts
    habits: Habits

    @property
    def bounds(self) -> Array:
        """Its top left and bottom right."""
        outline = self.points[mesh.OVAL]
        return np.array([outline.min(axis=0), outline.max(axis=0)])

    @property
    def height(self) -> float:
        return math.dist(self.points[mesh.FOREHEAD], self.points[mesh.CHIN])


def read_face(points: Array, upright: Array, pixels: Array, before: Face | None, seconds: float) -> Face:
    """`upright` are the same points in `pixels`, with depth. `seconds` have passed since `before`."""
    pose = _in_own_frame(upright)
    skin = Skin(pixels, upright[:, :2])
    eyes = _eye_opening(pose) + IRIS_WEIGHT * min(skin.contrast_of_irises(), CLEAR_IRIS)
    now = Habits(eyes, _brow_height(pose), skin.bar_across_nose(), skin.signs_of_beard())
    if before is None:
        usual = now._replace(eyes=np.clip(now.eyes, *USUAL_EYES), brows=np.clip(now.brows, *USUAL_BROWS))
    else:
        shares = 1 - np.exp(-seconds / np.repeat([HABIT_SECONDS, WEARING_SECONDS], 2))
        usual = Habits(*(before.habits + shares * np.subtract(now, before.habits)))
    left_eye, right_eye = upright[mesh.EYE_CORNERS, 0]
    measures = (
        now.eyes / usual.eyes,
        now.brows - usual.brows,
        _smile(pose, upright),
        _mouth_opening(pose),
        -math.dist(*pose[mesh.MOUTH_CORNERS]),
        abs(tilt(points[mesh.EYE_CORNERS])),
        (upright[mesh.NOSE_TIP, 0] - left_eye) / (right_eye - left_eye) - 0.5,
        skin.contrast_of_eyes(),
        skin.contrast_of_mouth(),
        usual.glasses,
        usual.beard,
    )
    earlier = before.expression if before else [None] * len(SCALES)
    expression = Expression(*map(Scale.grade, SCALES, measures, earlier, strict=True))
    return Face(points, expression, skin.highlights, usual)


def tilt(eyes: Array) -> float:
    """Of the line from the first to the second, clockwise in radians."""
    across, down = eyes[1] - eyes[0]
    return math.atan2(down, across)


def _in_own_frame(points: Array) -> Array:
    """As if the head faced the camera, with its eyes' outer corners one apart."""
    across = points[mesh.EYE_CORNERS[1]] - points[mesh.EYE_CORNERS[0]]
    down = points[mesh.CHIN] - points[mesh.FOREHEAD]
    away = np.cross(across, down)
    axes = np.array([across, np.cross(away, across), away])
    pose: Array = points @ (axes.T / np.linalg.norm(axes, axis=1)) / np.linalg.norm(across)
    return pose


def _eye_opening(pose: Array) -> float:
    upper, lower = pose[list(mesh.UPPER_LIDS)], pose[list(mesh.LOWER_LIDS)]
    heights = np.linalg.norm(upper[:, 4] - lower[:, 4], axis=1)
    return float(heights.sum() / np.linalg.norm(upper[:, 0] - upper[:, -1], axis=1).sum())


def _brow_height(pose: Array) -> float:
    corners = [lid[end] for lid in mesh.UPPER_LIDS for end in (0, -1)]
    return float(pose[corners, 1].mean() - pose[[*mesh.BROWS[0][2:4], *mesh.BROWS[1][1:3]], 1].mean())


def _smile(pose: Array, upright: Array) -> float:
    """About 0 for a plain mouth, and 1 for a grin."""
    opening = _mouth_opening(pose)
    # People judge a mouth's curve partly as it appears, whichever way the head is tipped.
    appearance = upright / math.dist(*upright[mesh.EYE_CORNERS])
    lift = np.mean([each[mesh.UPPER_LIP[5], 1] - each[mesh.MOUTH_CORNERS, 1].mean() for each in (pose, appearance)])
    lifted = float(lift + JAW_DROP * opening - PLAIN_LIFT) / (SMILING_LIFT - PLAIN_LIFT)
    widened = (math.dist(*pose[mesh.MOUTH_CORNERS]) - PLAIN_WIDTH) / (SMILING_WIDTH - PLAIN_WIDTH)
    return lifted + (widened if opening > MOUTH.steps[1] else min(widened, GRIMACE * lifted))


def _mouth_opening(pose: Array) -> float:
    return math.dist(pose[mesh.UPPER_LIP[5]], pose[mesh.LOWER_LIP[5]])
