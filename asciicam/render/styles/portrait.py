"""A face's features in line art: set in characters at the usual sizes, and otherwise stroked through its landmarks."""

from collections.abc import Iterable

import cv2
import numpy as np

from asciicam.arrays import Array, Size
from asciicam.people import mesh
from asciicam.people.expression import Brows, Eyes, Face, Mouth, Smile, Yaw
from asciicam.render.styles import patterns
from asciicam.render.styles.alphabets import Alphabet
from asciicam.render.styles.patterns import Patterns

CELL = 0.5, 1  # a column and a row, in rows
# Rows from forehead to chin.
SMALLEST = 4.5
SMALLEST_DETAILED = 7.5  # with brows, a nose and rims to its glasses
LARGEST_IN_PATTERNS = 30  # a larger face has rows enough for its true lines

# In columns.
SMALL_EYE = 2.6  # a narrower one is a single character
LARGE_EYE = 6.5
# Shares of a feature's true width.
BROW_WIDTH = 0.85
NOSE_WIDTH = 0.62  # any more would outweigh the mouth
ROUND_MOUTH_WIDTH = 0.8  # of one that is open and does not smile
POUT_WIDTH = 0.55
LENS_WIDTH = 0.85  # of the distance between the eyes
STEEPEST_PATTERN = 0.3  # rows to a column
MOUTH_MARGIN = 1, 0.5  # columns and rows
CORNERS = np.array([(-1, -1), (1, -1), (-1, 1), (1, 1)])


class Portrait:
    """What is to take the place of the finder's lines, for the faces on one grid."""

    def __init__(self, faces: Iterable[Face], grid: Size, alphabet: Alphabet) -> None:
        self.cleared = np.zeros(grid[::-1], bool)  # the cells that lose the finder's lines
        self.strokes = np.zeros(alphabet.geometry.pixels(grid)[::-1], np.uint8)  # for the alphabet to follow
        self.glyphs = np.full(grid[::-1], -1, np.intp)  # set over both, where not negative
        self._cell = alphabet.geometry.cell
        self._indices = alphabet.indices
        for face in faces:
            rows = np.linalg.norm((face.points[mesh.CHIN] - face.points[mesh.FOREHEAD]) * CELL)
            self._detailed = bool(rows >= SMALLEST_DETAILED)
            self._in_patterns = bool(rows <= LARGEST_IN_PATTERNS)
            if rows >= SMALLEST:
                self._draw(face)

    def _draw(self, face: Face) -> None:
        """What a hand or a mask hides is left to the finder, and so is a profile, whose outline tells more."""
        if face.expression.yaw in (Yaw.LEFT_PROFILE, Yaw.RIGHT_PROFILE):
            self._draw_near_eye(face)
            return
        if face.expression.mouth_seen:
            self._draw_jaw(face)
        if face.expression.eyes_seen:
            self._clear(face.points[[*mesh.BROWS[0], *mesh.BROWS[1], *mesh.NOSE, *mesh.CHEEKS]])
            self._draw_upper_face(face)
        if face.expression.mouth_seen:
            nose_row = self._draw_nose(face) if self._detailed else -1
            self._draw_mouth(face, nose_row)

    def _draw_near_eye(self, face: Face) -> None:
        if face.expression.eyes_seen:
            outline = face.points[mesh.EYES[face.expression.yaw == Yaw.LEFT_PROFILE]]
            self._clear(outline)
            self._draw_eye(face, outline.mean(axis=0), outline, float(np.ptp(outline[:, 0])))

    def _draw_upper_face(self, face: Face) -> None:
        outlines = face.points[mesh.EYES]
        centres = outlines.mean(axis=1)
        if not face.expression.tilt:
            centres[:, 1] = centres[:, 1].mean()
        width = float(np.ptp(outlines[..., 0], axis=1).mean())
        if face.expression.glasses:
            self._draw_glasses(centres)
            width = min(width, LARGE_EYE) - 1.5
        if self._detailed:
            self._draw_brows(face, centres, tall_eyes=bool(face.expression.glasses or width >= LARGE_EYE))
        for centre, outline in zip(centres, outlines, strict=True):
            self._draw_eye(face, centre, outline, width)

    def _draw_eye(self, face: Face, centre: Array, outline: Array, width: float) -> None:
        eyes = face.expression.eyes
        choices = patterns.EYES[eyes]
        if width >= LARGE_EYE:
            choices = patterns.LARGE_EYES[eyes] + choices
        if eyes <= Eyes.NARROW and face.expression.smile == Smile.BROAD:
            choices = patterns.LAUGHING_EYE + choices
        if self._set(choices, centre, _odd(width) if width >= SMALL_EYE else 1):
            return
        if eyes == Eyes.SHUT:
            self._stroke(outline[len(outline) // 2 :])
        else:
            self._stroke(outline)
            x, y = np.floor(outline.mean(axis=0) * self._cell).astype(int).tolist()
            cv2.circle(self.strokes, (x, y), round(np.ptp(outline[:, 1]) * self._cell[1] / 3), (255,), -1)

    def _draw_glasses(self, eyes: Array) -> None:
        left, right = eyes[eyes[:, 0].argsort()]
        apart = right[0] - left[0]
        width = _odd(LENS_WIDTH * apart)
        reach = np.array([width / 2, width / 6])
        self._clear((eyes[:, None] + CORNERS * reach).reshape(-1, 2))
        if not self._set(patterns.BRIDGE, (left + right) / 2, round(apart)):
            self._stroke(np.array([left + reach * (1, 0), right - reach * (1, 0)]))
        turns = np.linspace(0, 2 * np.pi, 17)
        for eye in eyes:
            if not self._set(patterns.LENS * self._detailed + patterns.SMALL_LENS, eye, width):
                self._stroke(eye + reach * np.column_stack([np.cos(turns), np.sin(turns)]))

    def _draw_brows(self, face: Face, eyes: Array, tall_eyes: bool) -> None:
        brows = (face.points[list(mesh.BROWS)] + face.points[list(mesh.BROWS_BELOW)]) / 2
        true_rows = eyes[:, 1].mean() - brows[..., 1].mean()
        # A real brow rises by far less than a row, so that is exaggerated.
        rows_up = max(int(true_rows), 1 + tall_eyes) + (face.expression.brows == Brows.RAISED)
        for brow, eye in zip(brows, eyes, strict=True):
            place = np.array([(brow[:, 0].mean() + eye[0]) / 2, eye[1] - rows_up])
            if not self._set(patterns.BROWS[face.expression.brows], place, round(BROW_WIDTH * np.ptp(brow[:, 0]))):
                self._stroke(brow)

    def _draw_nose(self, face: Face) -> int:
        """Returns its lowest row."""
        base = face.points[mesh.NOSE]
        is_mirrored = bool(base[0, 0] > base[-1, 0])
        row = int(np.floor(base[:, 1].mean() - 0.25))
        place = np.array([face.points[mesh.NOSE_TIP, 0], row])
        width = max(2, round(NOSE_WIDTH * np.ptp(base[:, 0])))
        if not self._set(patterns.NOSES[(face.expression.yaw == Yaw.RIGHT) != is_mirrored], place, width):
            self._stroke(base)
        return row

    def _draw_mouth(self, face: Face, nose_row: int) -> None:
        mouth, smile = face.expression.mouth, face.expression.smile
        lips = face.points[mesh.UPPER_LIP + mesh.LOWER_LIP[::-1]]
        self._clear(_about_mouth(face))
        corners = face.points[mesh.MOUTH_CORNERS]
        across, down = np.abs(corners[1] - corners[0])
        width = across * (ROUND_MOUTH_WIDTH if mouth >= Mouth.OPEN and not smile else 1)
        choices = patterns.MOUTHS[mouth if self._detailed else min(mouth, Mouth.PARTED)][smile]
        if face.expression.pout and mouth <= Mouth.PARTED and self._detailed:
            choices, width = patterns.POUT + choices, POUT_WIDTH * across
        row = max(lips[:, 1].mean(), nose_row + 1 - min(choices[0]))
        place = np.array([corners[:, 0].mean(), row])
        if down > STEEPEST_PATTERN * across or not self._set(choices, place, max(3, round(width))):
            self._stroke(lips if mouth >= Mouth.OPEN else face.points[mesh.LOWER_LIP])

    def _draw_jaw(self, face: Face) -> None:
        jaw = face.points[mesh.JAW]
        if not face.expression.beard:
            # The finder's own line for it lies a little outside, and would double it.
            self._clear(np.vstack([face.points[mesh.CHEEKS], jaw + np.array([0, 0.9]), jaw]))
            self._stroke(jaw)
        elif whiskers := [self._indices[char] for char in patterns.WHISKERS if char in self._indices]:
            rows, cols = np.nonzero(self._hull(jaw) & ~self._hull(_about_mouth(face)))
            self.glyphs[rows, cols] = np.take(whiskers, rows + cols, mode="wrap")

    def _set(self, choices: Patterns, centre: Array, width: int) -> bool:
        """False if none fits that width, or can be written in this alphabet."""
        for pattern in choices if self._in_patterns else ():
            rows = {down: row.spelled(width) for down, row in pattern.items()}
            if all(len(text) <= width and self._indices.keys() >= set(text) for text in rows.values()):
                for down, text in rows.items():
                    self._write(text, round(centre[0] - width / 2), int(np.floor(centre[1])) + down)
                return True
        return False

    def _write(self, text: str, left: int, row: int) -> None:
        rows, cols = self.glyphs.shape
        for col, char in enumerate(text, left):
            if 0 <= row < rows and 0 <= col < cols:
                self.glyphs[row, col] = self._indices[char]

    def _stroke(self, points: Array) -> None:
        cv2.polylines(self.strokes, [np.floor(points * self._cell).astype(np.int32)], False, (255,))

    def _clear(self, points: Array) -> None:
        self.cleared |= self._hull(points)

    def _hull(self, points: Array) -> Array:
        """The cells within it."""
        hull = np.zeros(self.cleared.shape, np.uint8)
        cv2.fillConvexPoly(hull, cv2.convexHull(np.floor(points).astype(np.int32)), (1,))
        return hull.view(bool)


def _about_mouth(face: Face) -> Array:
    """Points whose hull leaves a margin around it."""
    lips = face.points[mesh.UPPER_LIP + mesh.LOWER_LIP]
    points: Array = (lips[:, None] + CORNERS * MOUTH_MARGIN).reshape(-1, 2)
    return points


def _odd(width: float) -> int:
    """The nearest width that has a middle."""
    return 2 * int(width / 2) + 1
