"""From a syntax tree to typed SymPy formulas."""
