"""The widgets, one to a file. Each file declares an EXPERIMENT, which live.py runs."""
