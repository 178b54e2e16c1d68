"""Spaced repetition: the learner's history, the schedule that follows from it, and the page."""
