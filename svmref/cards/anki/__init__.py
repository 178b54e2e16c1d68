"""Writes a deck in the two forms that Anki imports."""
