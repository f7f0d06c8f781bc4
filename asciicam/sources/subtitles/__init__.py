"""Subtitles as plain text with times, from inside a video or from a file. Start reading at `subtitles.py`."""
