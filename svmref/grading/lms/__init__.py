"""Reads what Canvas, Moodle and Blackboard hand a grader, and fills in their grade files."""
