"""Telling the user when frames are not drawn by the network or the device that they asked for."""

from asciicam.render.renderer import Renderer
from asciicam.sources.source import Notify


class RendererNotices:
    def __init__(self, notify: Notify) -> None:
        self._notify = notify
        self._said: set[str] = set()

    def check(self, renderer: Renderer) -> None:
        """Each is said once."""
        for notice in renderer.notices:
            if notice not in self._said:
                self._said.add(notice)
                self._notify(notice)
