"""Pictures and video as ASCII, each character chosen by a neural network."""

import os
from typing import TYPE_CHECKING, Any

# ONNX Runtime reads this once, on import, so it is set before anything of ours can import it.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

from asciicam.errors import AsciicamError

if TYPE_CHECKING:
    from asciicam.render.frame import TextFrame
    from asciicam.render.renderer import Renderer

__all__ = ["AsciicamError", "Renderer", "TextFrame"]


def __getattr__(name: str) -> Any:
    """Load the renderer on first use, so that `asciicam --help` needs none of its libraries."""
    if name not in __all__:
        raise AttributeError(f"module 'asciicam' has no attribute {name!r}")
    from asciicam.render import renderer

    return getattr(renderer, name)
