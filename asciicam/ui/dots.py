"""What the network sees, in braille dots."""

from dataclasses import replace

import cv2
import numpy as np

from asciicam.arrays import Array
from asciicam.render.text.frame import TextFrame

DOTS_ACROSS = 2
DOTS_DOWN = 4
_BITS = np.array([(1, 8), (2, 16), (4, 32), (64, 128)], np.uint8)  # of each dot, in Unicode's braille patterns
_DITHER = np.array([(0, 4), (6, 2), (1, 5), (7, 3)], np.uint8) * 32 + 16  # for tones; an edge passes them all
_BRAILLE = [" ", *(chr(0x2800 + pattern) for pattern in range(1, 256))]
_ASCII = [" .:+##@@@"[pattern.bit_count()] for pattern in range(256)]


def as_dots(seen: Array, like: TextFrame, unicode: bool) -> TextFrame:
    """For the canvas only: its glyphs are UTF-8 words, which the file formats do not take."""
    cols, rows = like.size
    # Thin lines must survive the shrinking.
    dot_height = max(1, seen.shape[0] // (DOTS_DOWN * rows))
    dot_width = max(1, seen.shape[1] // (DOTS_ACROSS * cols))
    thick = cv2.dilate(seen, np.ones((dot_height, dot_width), np.uint8))
    dots = cv2.resize(thick, (DOTS_ACROSS * cols, DOTS_DOWN * rows), interpolation=cv2.INTER_NEAREST_EXACT)
    raised = dots.reshape(rows, DOTS_DOWN, cols, DOTS_ACROSS) > _DITHER[:, None]
    patterns = (raised * _BITS[:, None]).sum(axis=(1, 3))
    words = np.array([char.encode() for char in (_BRAILLE if unicode else _ASCII)], "S4").view(np.uint32)
    return replace(like, glyphs=words[patterns], colours=None, backgrounds=None)
