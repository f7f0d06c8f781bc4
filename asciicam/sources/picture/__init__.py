"""Pictures and their animations, read by Pillow in the same way by every route."""

from asciicam.sources.picture.source import load_picture, open_picture

__all__ = ["load_picture", "open_picture"]
