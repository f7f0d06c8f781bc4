"""Levels that follow the picture without pumping."""

import cv2

from asciicam.arrays import Array

SLOWEST_GLIDE = 0.02  # share of the way to go that is covered each frame
CUT = 0.7  # with this share of the picture in motion, levels jump at once
PATIENCE = 12  # frames for which a calm picture must want another level before it gets one


class Exposure:
    """Each level stays put while the picture wanders near it, and glides after it when it leaves."""

    def __init__(self) -> None:
        self._levels: dict[str, float] = {}
        self._frames_off: dict[str, int] = {}
        self._glide = 1.0
        self.moved = False  # whether any level has changed in this frame

    @property
    def settled(self) -> bool:
        return not any(self._frames_off.values())

    def pace(self, motion: float) -> None:
        """Hurry by the share of the picture that is new: a cut hides any jump, and a passing hand none."""
        self.moved = False
        self._glide = min(1, SLOWEST_GLIDE + (motion / CUT) ** 3)

    def follow(self, name: str, measured: float, slack: float) -> float:
        """The level to use for this frame. `slack` is how far the measured one may stray from it unheeded."""
        level = self._levels.setdefault(name, measured)
        frames_off = self._frames_off.get(name, 0)
        if frames_off > PATIENCE or self._glide > 2 * SLOWEST_GLIDE:
            level += self._glide * (measured - level)
            self.moved |= level != self._levels[name]
            self._levels[name] = level
        off = abs(measured - level) > (slack / 2 if frames_off else slack)
        self._frames_off[name] = frames_off + 1 if off else 0
        return level


def quantiles(levels: Array, *shares: float, mask: Array | None = None) -> list[int]:
    """The values that those shares of a uint8 plane lie below; several times faster than numpy's."""
    below = cv2.calcHist([levels], [0], mask, [256], [0, 256]).cumsum(dtype=float)
    total = float(below[-1])
    values: list[int] = below.searchsorted([share * total for share in shares]).tolist()
    return values
