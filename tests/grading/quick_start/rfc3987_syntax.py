"""Hides an optional package of jsonschema's, which adds two seconds to each start of nbgrader."""

raise ImportError
