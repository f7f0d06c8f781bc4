"""Video and its sound, decoded by FFmpeg. Start reading at `video.py`."""
