"""Reads formulas, and proves or refutes them for every N and D.

Text becomes a syntax tree in `syntax`, and a typed SymPy formula in `reading`. `proving` looks
for a counterexample or a proof. Start from `comparing.compare` and `setting.Setting`.
"""
