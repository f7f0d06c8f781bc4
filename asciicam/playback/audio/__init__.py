"""Playing sound, which steers the clock."""
