"""A camera that other programs can pick."""
