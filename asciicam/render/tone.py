"""Luma to the amount of ink that shading should put down."""

from typing import NamedTuple

import cv2
import numpy as np

from asciicam.arrays import Array
from asciicam.render.exposure import Exposure, quantiles
from asciicam.render.image import shrink

NARROWEST_RANGE = 64  # stretching less than this to full contrast would show mostly noise
DETAIL_STEP = 1.3
DIMMING = 0.4
TOE = 4  # the most by which the darkest tones are lifted


class Curve(NamedTuple):
    middle: float  # where mid-grey lands, from 0 to 1
    contrast: float
    sharpen: float  # boost for features about a cell in size
    even_out: float  # how much of the lighting across the picture is removed, as for a backlit face


# One colour has only some twenty tones, and needs more contrast than colour does to show the same face.
ONE_COLOUR = Curve(middle=0.42, contrast=1.05, sharpen=1.4, even_out=0.35)
FULL_COLOUR = Curve(middle=0.43, contrast=0.75, sharpen=0.9, even_out=0.45)


def shade(luma: Array, exposure: Exposure, detail: int = 0, *, curve: Curve) -> Array:
    """0 for no ink to 255 for the most."""
    height, width = luma.shape
    small = shrink(luma, 4)
    dark, light = quantiles(small, 0.01, 0.99)
    # A flat picture keeps its brightness: the range grows towards black and white in proportion.
    missing = max(0, NARROWEST_RANGE - (light - dark))
    black = dark - missing * dark / (255 - NARROWEST_RANGE + missing)
    span: float = light - dark + missing
    black, span = exposure.follow("black", black, 0.04 * span), exposure.follow("span", span, 0.06 * span)

    gain, sharpen = 255 * curve.contrast / span, curve.sharpen * DETAIL_STEP**detail
    reach = max(3, width // 32 | 1)
    lighting = cv2.blur(cv2.blur(small, (reach, reach)), (reach, reach))
    # Shadows are lifted more than highlights are dimmed, which would flatten the picture.
    grey = black + span / 2
    lighting = np.minimum(lighting, cv2.convertScaleAbs(lighting, alpha=DIMMING, beta=(1 - DIMMING) * grey))
    nearby = cv2.GaussianBlur(small, (5, 5), 0)
    removed = sharpen + curve.even_out
    base = cv2.addWeighted(nearby, sharpen / removed, lighting, curve.even_out / removed, 0)
    offset = 255 * curve.middle - gain * (1 - curve.even_out) * grey
    ink = cv2.addWeighted(luma, gain * (1 + sharpen), cv2.resize(base, (width, height)), -gain * removed, offset)
    # Evening out the light would put ink on what is truly black.
    toe = TOE * 255 / span
    return cv2.min(ink, cv2.addWeighted(luma, toe, luma, 0, -toe * black))
