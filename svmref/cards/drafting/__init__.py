"""Proposes cards from notes that have no card markup."""
