"""Cameras, videos, pictures and the demo, as frames with times. Start reading at `source.py`, then `inputs.py`."""
