"""Runs a student's notebook in a process of its own, and judges the answers outside it."""
