"""The algorithms behind `fit`, one to a file. Start reading at `route`, which chooses among them.

All but the textbook `smo` work with β = y∘α, which takes the labels out of the quadratic term.
"""
