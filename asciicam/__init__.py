"""Pictures and video as ASCII, each character chosen by a neural network."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

# ONNX Runtime reads this once, on import, so it is set before anything of ours can import it.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

from asciicam.errors import AsciicamError

if TYPE_CHECKING:
    from asciicam.convert.export import save
    from asciicam.convert.reader import Video
    from asciicam.convert.reader import open_video as open
    from asciicam.render.renderer import Renderer
    from asciicam.render.text.frame import TextFrame
    from asciicam.sources.source import Frame

__all__ = ["AsciicamError", "Frame", "Renderer", "TextFrame", "Video", "open", "save"]

# Each name's module, and what it is called there.
_LAZY = {
    "Frame": ("sources.source", "Frame"),
    "Renderer": ("render.renderer", "Renderer"),
    "TextFrame": ("render.text.frame", "TextFrame"),
    "Video": ("convert.reader", "Video"),
    "open": ("convert.reader", "open_video"),
    "save": ("convert.export", "save"),
}


def __getattr__(name: str) -> Any:
    """Load a name on first use, so that `import asciicam` and `asciicam --help` need no library."""
    if name not in _LAZY:
        raise AttributeError(f"module 'asciicam' has no attribute {name!r}")
    module, attribute = _LAZY[name]
    return getattr(import_module(f"asciicam.{module}"), attribute)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
