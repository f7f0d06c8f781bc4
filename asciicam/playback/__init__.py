"""Inputs to sinks, in time: the clock, dropping frames, sound. Start reading at `player.py`."""
