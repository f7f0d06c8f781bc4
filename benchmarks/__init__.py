"""asciicam beside its peers, on the same frames: `make bench`."""
