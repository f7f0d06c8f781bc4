"""A film's sound and subtitle tracks, as the user chooses among them."""

from collections.abc import Sequence
from dataclasses import dataclass

from asciicam.errors import AsciicamError


@dataclass(frozen=True)
class Track:
    label: str  # safe to show
    text: bool = True  # False for subtitles that are stored as pictures


def check_track(name: str, kind: str, index: int, tracks: Sequence[Track]) -> None:
    """`index` counts from 0, and the message from 1."""
    if not tracks:
        raise AsciicamError(f"{name} has no {kind} tracks")
    if not 0 <= index < len(tracks):
        raise AsciicamError(f"{name} has no {kind} track {index + 1}; it has {listed(tracks)}")


def listed(tracks: Sequence[Track]) -> str:
    return ", ".join(f"{number} ({track.label})" for number, track in enumerate(tracks, 1))
