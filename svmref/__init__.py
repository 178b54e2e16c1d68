"""A reference for support vector machines, and a course that checks itself."""

__version__ = "0.1.0"
