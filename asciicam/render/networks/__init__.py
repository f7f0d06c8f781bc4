"""The line finder and the glyph network, and what their files must hold."""
