"""Pictures and their animations, read by Pillow in the same way by every route."""
