"""The algorithms behind `fit`, one to a file."""
