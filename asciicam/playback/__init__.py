"""Frames in time: the clock, dropping frames, sound."""
