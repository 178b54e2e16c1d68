"""Chapter 3: slack, the hinge loss and the soft-margin objective."""

from svmref.chapters.soft_margin import descent, problem, slack

TASKS = (*slack.TASKS, *problem.TASKS, *descent.TASKS)
