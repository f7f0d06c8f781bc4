"""What is carried from frame to frame, to keep the picture steady."""
