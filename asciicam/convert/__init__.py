"""A source to a writer, as fast as the machine goes. `asciicam.open` and `asciicam.save` are here."""
