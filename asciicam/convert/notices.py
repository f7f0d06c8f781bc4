"""Telling the user when frames are not drawn by the network or the device that they asked for."""

from pathlib import Path

from asciicam.render.renderer import Renderer
from asciicam.sources.base import Notify


class RendererNotices:
    def __init__(self, notify: Notify) -> None:
        self._notify = notify
        self._said: set[tuple[object, ...]] = set()

    def check(self, renderer: Renderer) -> None:
        """Each is said once."""
        network = renderer.network
        if (state := (renderer.model, network, network.failure)) in self._said:
            return
        self._said.add(state)
        if network.failure:
            self._notify(network.failure)
        elif Path(network.name) != Path(renderer.model):
            self._notify(f"{renderer.model} does not draw {network.metadata.style}, so {network.name} does")
