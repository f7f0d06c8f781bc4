"""Cameras, videos, pictures and the demo, as frames with times. Start reading at `base.py`, then `opening.py`."""
