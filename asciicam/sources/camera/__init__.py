"""Cameras: finding them, choosing a mode, and reading."""
