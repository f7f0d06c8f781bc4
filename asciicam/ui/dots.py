"""What the network sees, in braille dots: two across and four down to a cell."""

from dataclasses import replace

import cv2
import numpy as np

from asciicam.arrays import Array
from asciicam.render.frame import TextFrame

_BITS = np.array([(1, 8), (2, 16), (4, 32), (64, 128)], np.uint8)
_DITHER = np.array([(0, 4), (6, 2), (1, 5), (7, 3)], np.uint8) * 32 + 16  # for tones; an edge passes them all
_BRAILLE = [" ", *(chr(0x2800 + pattern) for pattern in range(1, 256))]
_ASCII = [" .:+##@@@"[pattern.bit_count()] for pattern in range(256)]


def as_dots(seen: Array, like: TextFrame, unicode: bool) -> TextFrame:
    """For the canvas only: its glyphs are UTF-8 words, which the file formats do not take."""
    cols, rows = like.size
    # Thin lines must survive the shrinking.
    thick = cv2.dilate(
        seen, np.ones((max(1, seen.shape[0] // (4 * rows)), max(1, seen.shape[1] // (2 * cols))), np.uint8)
    )
    dots = cv2.resize(thick, (2 * cols, 4 * rows), interpolation=cv2.INTER_NEAREST_EXACT)
    patterns = ((dots.reshape(rows, 4, cols, 2) > _DITHER[:, None]) * _BITS[:, None]).sum(axis=(1, 3))
    words = np.array([char.encode() for char in (_BRAILLE if unicode else _ASCII)], "S4").view(np.uint32)
    return replace(like, glyphs=words[patterns], colours=None)
