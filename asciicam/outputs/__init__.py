"""Text frames to pipes, terminals and files."""
