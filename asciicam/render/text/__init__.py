"""A grid of characters and their colours, and its escape codes."""
