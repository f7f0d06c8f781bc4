"""Pixels in, text frame out. No I/O beyond loading a model, no threads, no Textual."""
