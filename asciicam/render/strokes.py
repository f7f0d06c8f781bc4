"""Separating thin strokes from the regions that they lie on, so that each can become one line, not two."""

from typing import NamedTuple

import cv2
import numpy as np

from asciicam.arrays import Array
from asciicam.render.exposure import Exposure
from asciicam.render.image import shrink

FINEST_PEN, WIDEST_USUAL_PEN = 5, 13  # pixels
BARE_PAPER = 0.7  # a picture with this share of flat pixels may be a drawing
BOLD = 90  # levels between the paper and a bold stroke
HIGHLIGHTS = 0.25  # the weight of a light stroke beside a dark one


class Layers(NamedTuple):
    ground: Array  # the picture without its strokes
    strokes: Array  # how far each pixel of a stroke is from that ground
    pen: int  # an odd number of pixels, wider than any stroke


def separate(luma: Array, exposure: Exposure) -> Layers:
    pen = int(exposure.follow("pen", _pen_size(luma), slack=2)) | 1
    ground = _without_strokes(luma, pen)
    dark, light = cv2.subtract(ground, luma), cv2.subtract(luma, ground)
    # In a photograph light strokes are highlights, which nobody would draw. On a blackboard they are all there is.
    chalk = min(1, HIGHLIGHTS * max(1, cv2.sumElems(light)[0] / (2 * cv2.sumElems(dark)[0] + 1e-3 * luma.size)))
    return Layers(ground, cv2.addWeighted(dark, 1, light, exposure.follow("chalk", chalk, slack=0.1), 0), pen)


def surroundings(plane: Array, step: int) -> Array:
    """The median over a window five steps wide, at every step."""
    return cv2.medianBlur(shrink(plane, step), 5)


def _pen_size(luma: Array) -> float:
    """In proportion to the picture, unless it is a drawing whose bold strokes can be measured."""
    usual = max(FINEST_PEN, float(np.sqrt(luma.size)) / 70)
    step = round(usual / 2)
    slopes = luma[step::8, step::4].astype(np.int16) - luma[:-step:8, :-step:4]
    if np.count_nonzero(abs(slopes) < 3) > BARE_PAPER * slopes.size:
        small = shrink(luma, step)
        bold: Array = (cv2.absdiff(small, _without_strokes(small, 7)) > BOLD).view(np.uint8)
        sides = cv2.countNonZero(_outline(bold))
        width = step * 2.6 * cv2.countNonZero(bold) / max(1, sides)
        # Anything wider is a shape, with two sides to draw, and a few slivers between shapes are no pen.
        if width < 1.5 * usual and 2 * sides > np.count_nonzero(_outline(small) > BOLD // 2):
            return max(min(usual, WIDEST_USUAL_PEN), 2.6 * width)
    return min(usual, WIDEST_USUAL_PEN)


def _outline(plane: Array) -> Array:
    return cv2.morphologyEx(plane, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))


def _without_strokes(luma: Array, pen: int) -> Array:
    nib = np.ones((pen, pen), np.uint8)
    without_light, without_dark = (cv2.morphologyEx(luma, op, nib) for op in (cv2.MORPH_OPEN, cv2.MORPH_CLOSE))
    # The gap between two dark strokes looks like a light one. The paper around them settles which it is.
    paper = cv2.resize(surroundings(luma, pen - 1), luma.shape[::-1])
    return cv2.min(cv2.max(paper, without_light), without_dark)
