"""Cameras, videos, pictures and the demo, as frames with times."""
