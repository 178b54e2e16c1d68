"""From text to a syntax tree. Nothing here knows what a symbol means."""
