"""The parts of the viewer that Textual lays out."""
