"""Bytes from a file, a pipe or a URL, behind one interface."""
