"""A person in a room: the astronaut that scikit-image ships, who is in the public domain."""

from functools import cache

import cv2
import numpy as np
from skimage import data

from asciicam.image import ArrayImage
from asciicam.sources.source import Frame

RATE = 30
# In the photo.
HEAD_AND_SHOULDERS = [(178, 35), (225, 14), (275, 35), (292, 95), (275, 150), (262, 185), (300, 215), (365, 260)]
OUTLINE = np.array([*HEAD_AND_SHOULDERS, (380, 400), (30, 400), (50, 250), (150, 205), (185, 175), (160, 120)])
FOREHEAD, MOUTH, CHIN = (227, 72), (224, 146), (222, 176)


@cache
def room():
    """Blue, so that any trace of it shows, with shelves for the lines to find."""
    picture = np.full((480, 640, 3), (40, 90, 230), np.uint8)
    for y in range(30, 480, 70):
        cv2.line(picture, (0, y), (640, y + 15), (150, 200, 255), 6, cv2.LINE_AA)
    return picture


def placing(x, scale):
    return np.array([(scale, 0, x - scale * CHIN[0]), (0, scale, 480 - scale * 399)])


def figure(x=320, scale=1.0):
    """Her pixels."""
    return cv2.fillPoly(np.zeros((480, 640), np.uint8), [cv2.transform(OUTLINE[None], placing(x, scale))], 255)


def person(*places, scale=1.0):
    picture = room().copy()
    for x in places or [320]:
        photo = cv2.warpAffine(data.astronaut(), placing(x, scale), (640, 480))
        cv2.copyTo(photo, figure(x, scale), picture)
    return picture


def where(point, x=320, scale=1.0):
    return placing(x, scale) @ (*point, 1)


def film(pictures):
    return [Frame(ArrayImage(picture), index / RATE, 1 / RATE) for index, picture in enumerate(pictures)]


def noisy(picture, count):
    rng = np.random.default_rng(0)
    return [(picture + rng.normal(0, 4, picture.shape)).clip(0, 255).astype(np.uint8) for _ in range(count)]


def marks(frame):
    """The cells that show anything."""
    inked = frame.glyphs != ord(" ")
    return inked if frame.backgrounds is None else inked | (frame.backgrounds[..., 3] > 0)
