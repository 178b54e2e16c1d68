"""One file for each topic. A file holds steps and their reasons, and no code."""
