"""Counterexamples by exact evaluation, and proofs by a normal form."""
