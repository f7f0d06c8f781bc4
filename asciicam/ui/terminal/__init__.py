"""The terminal itself: what it can show, what it reports, and writing to it."""
