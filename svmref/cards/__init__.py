"""Turns Markdown notes into flashcards, for Anki and for review in the browser."""
