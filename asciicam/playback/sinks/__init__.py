"""Where a player's frames go besides the screen: files and calls."""
