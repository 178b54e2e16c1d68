"""The course's derivations, each displayed and checked from the same LaTeX.

`topics` holds the mathematics, and `catalogue.derivation` fetches one by name. The kinds of step
are in `steps` and `optimising`, and what SymPy works out for them is in `calculus`.
"""
