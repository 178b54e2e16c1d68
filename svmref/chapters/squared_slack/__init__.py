"""Chapter 7: the soft margin with squared slack."""

from svmref.chapters.squared_slack import derivation, fitting

TASKS = (*derivation.TASKS, *fitting.TASKS)
