"""Holds each formula of the notes to the role that its author claims for it.

A role names facts from a catalogue, which is kept in `definitions` and `results`. `checking`
compares the formula with those facts, and `backing` checks the facts themselves.
"""
