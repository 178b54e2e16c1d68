"""Chapter 1: scores, distances and margins."""

from svmref.chapters.margins import distance, scaling, scoring

TASKS = (*scoring.TASKS, *distance.TASKS, *scaling.TASKS)
