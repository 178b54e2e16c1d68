"""Chapter 5: the box, the three kinds of point, and recovering the bias."""

from svmref.chapters.bias import conditions, noise, recovery, uniqueness

TASKS = (*conditions.TASKS, *noise.TASKS, *recovery.TASKS, *uniqueness.TASKS)
