"""Telling a drawing or a logo from a photograph."""

import cv2
import numpy as np

from asciicam.arrays import Size
from asciicam.image import Image

SIDE = 320  # pixels, the longer one, at which it is looked at
LARGEST_SIDE = 1000
CLEAR_SHARE = 0.25  # of a picture that is transparent; more than rounded corners and shadows take
GROUND_LEVELS = 9  # over which a ground may vary, as paper does in a scan
GROUND_SHARE = 0.5
# A photo may have a plain ground too. What stands on it then is broad and shaded, and not strokes or flat colour.
BROAD = np.ones((9, 9), np.uint8)
NEIGHBOURS = np.ones((3, 3), np.uint8)
FLAT_LEVELS = 3
MOST_SHADED = 0.15  # of what stands on the ground
# An engraving is shaded, but in black on paper.
PAPER = 200
PAPER_SHARE = 0.35
GREY_LEVELS = 24  # between a colour's channels
MOST_COLOURED = 0.01


def looks_drawn(image: Image, width: int) -> bool:
    """Whether it is mostly transparent, or is strokes and flat colours on a ground of one tone."""
    size = _fitted(image.size, SIDE)
    # Asked for as a drawing `width` pixels wide will, so that a JPEG is decoded only once.
    longer_side = min(max(SIDE, width * max(image.size) / image.size[0]), LARGEST_SIDE)
    luma, colours, alpha = image.planes(_fitted(image.size, longer_side), _fitted(image.size, SIDE / 4))
    luma = cv2.resize(luma, size, interpolation=cv2.INTER_AREA)
    if alpha is not None and np.mean(alpha < 128) > CLEAR_SHARE:
        return True
    counts = np.convolve(cv2.calcHist([luma], [0], None, [256], [0, 256]).ravel(), np.ones(GROUND_LEVELS), "same")
    ground = int(counts.argmax())
    share = counts[ground] / luma.size
    assert colours is not None
    if ground > PAPER and np.mean(np.ptp(colours, axis=2) > GREY_LEVELS) < MOST_COLOURED:
        return bool(share > PAPER_SHARE)
    if share < GROUND_SHARE:
        return False
    figure = (np.abs(luma.astype(int) - ground) > GROUND_LEVELS).view(np.uint8)
    shaded = (cv2.erode(figure, BROAD) > 0) & (cv2.morphologyEx(luma, cv2.MORPH_GRADIENT, NEIGHBOURS) > FLAT_LEVELS)
    return bool(shaded.sum() <= MOST_SHADED * figure.sum())


def _fitted(size: Size, longer_side: float) -> Size:
    width, height = (max(1, round(side * longer_side / max(size))) for side in size)
    return width, height
