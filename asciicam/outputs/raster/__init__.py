"""Text frames as pixels."""
