"""Levels that follow the picture without pumping."""

import numpy as np

from asciicam.arrays import Array

SLOWEST_GLIDE = 0.02  # share of the way to go that is covered each frame


class Exposure:
    """Each level stays put while the picture wanders near it, and glides after it when it leaves."""

    def __init__(self) -> None:
        self._levels: dict[str, float] = {}
        self._gliding: set[str] = set()
        self._glide = 1.0

    @property
    def settled(self) -> bool:
        return not self._gliding

    def pace(self, upheaval: float) -> None:
        """Hurry by the share of the picture that is new: a cut hides any jump, and a passing hand none."""
        self._glide = min(1, SLOWEST_GLIDE + (upheaval / 0.7) ** 3)

    def follow(self, name: str, measured: float, slack: float) -> float:
        level = self._levels.setdefault(name, measured)
        if abs(measured - level) > slack or self._glide == 1:
            self._gliding.add(name)
        if name in self._gliding:
            level = self._levels[name] = level + self._glide * (measured - level)
        if abs(measured - level) < slack / 2:
            self._gliding.discard(name)
        return level


def quantiles(levels: Array, *shares: float) -> list[int]:
    """The values that those shares of a uint8 array lie below; several times faster than numpy's."""
    below = np.bincount(levels.ravel(), minlength=1).cumsum()
    return [int(below.searchsorted(share * below[-1])) for share in shares]
